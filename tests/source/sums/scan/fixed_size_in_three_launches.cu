// says: The program is right at its own size, n=2048
// mistake: s/if (i < n \&\& blockIdx.x > 0)/if (blockIdx.x > 0)/ => This is a copy with N=2045
// also: s/if (i < n \&\& blockIdx.x > 0)/if (blockIdx.x > 0)/; s|(N + BLOCK - 1) / BLOCK|N / BLOCK|
#define N 2048
#define BLOCK 64

__global__ void scan_sections(const int *in, int *out, int *totals, int n) {
    const int i = blockIdx.x * BLOCK + threadIdx.x;
    int sum = 0;
    for (int j = blockIdx.x * BLOCK; j <= i && j < n; j++) sum += in[j];
    if (i < n) out[i] = sum;
    if (threadIdx.x == BLOCK - 1) totals[blockIdx.x] = sum;
}

__global__ void join(int *totals, int count) {
    for (int i = 1; i < count; i++) totals[i] += totals[i - 1];
}

__global__ void add_totals(int *out, const int *totals, int n) {
    const int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i < n && blockIdx.x > 0) out[i] += totals[blockIdx.x - 1];
}

int main() {
    static int values[N];
    for (int i = 0; i < N; i++) values[i] = 1;
    const int blocks = (N + BLOCK - 1) / BLOCK;
    int *in, *out, *totals;
    cudaMalloc(&in, sizeof values), cudaMalloc(&out, sizeof values), cudaMalloc(&totals, blocks * sizeof(int));
    cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
    scan_sections<<<blocks, BLOCK>>>(in, out, totals, N);
    join<<<1, 1>>>(totals, blocks);
    add_totals<<<blocks, BLOCK>>>(out, totals, N);
    cudaMemcpy(values, out, sizeof values, cudaMemcpyDeviceToHost);
}
