// says: The program is right at its own size, m=20 n=12
// mistake: s/a\[j\] <= b\[i - M\]/a[j] < b[i - M]/
#define M 20
#define N 12
__device__ int places[M + N];

__global__ void find_places(const int *a, const int *b) {
    const int i = threadIdx.x;
    places[i] = i < M ? i : i - M;
    for (int j = 0; j < (i < M ? N : M); j++) places[i] += i < M ? b[j] < a[i] : a[j] <= b[i - M];
}

__global__ void move(const int *a, const int *b, int *c) {
    const int i = threadIdx.x;
    c[places[i]] = i < M ? a[i] : b[i - M];
}

int main() {
    int values[M + N], *a, *b, *c;
    for (int i = 0; i < M + N; i++) values[i] = i;
    cudaMalloc(&a, M * sizeof(int)), cudaMalloc(&b, N * sizeof(int)), cudaMalloc(&c, sizeof values);
    cudaMemcpy(a, values, M * sizeof(int), cudaMemcpyHostToDevice);
    cudaMemcpy(b, values + M, N * sizeof(int), cudaMemcpyHostToDevice);
    find_places<<<1, M + N>>>(a, b);
    move<<<1, M + N>>>(a, b, c);
    cudaMemcpy(values, c, sizeof values, cudaMemcpyDeviceToHost);
}
