// says: right at its own size, m=32 n=32
// mistake: s/<= own/< own/
#define N 32
__global__ void merge_by_ranks(const int *a, const int *b, int *c, int m, int n) {
    __shared__ int keys[2 * N];
    const int t = threadIdx.x;
    keys[t % N] = a[t % N], keys[N + t % N] = b[t % N];
    __syncthreads();
    if (t >= m + n) return;
    const int own = t < m ? keys[t] : keys[N + t - m];
    int rank = t < m ? t : t - m;
    for (int i = 0; i < (t < m ? n : m); i++) rank += t < m ? keys[N + i] < own : keys[i] <= own;
    c[rank] = own;
}
int main() {
    static int first[N], second[N], both[2 * N], *a, *b, *c;
    cudaMalloc(&a, sizeof first), cudaMalloc(&b, sizeof second), cudaMalloc(&c, sizeof both);
    cudaMemcpy(a, first, sizeof first, cudaMemcpyHostToDevice), cudaMemcpy(b, second, sizeof second, cudaMemcpyHostToDevice);
    merge_by_ranks<<<1, 256>>>(a, b, c, N, N);
    cudaMemcpy(both, c, sizeof both, cudaMemcpyDeviceToHost);
}
