// says: M=m, N=k, K=n
// says: grid (ceil(m/block.x), ceil(n/block.y))
// mistake: s/B\[i \* K/B[i * N/ => square
// mistake: s/C\[row \* K + col\] =/C[row * K + col] +=/ => --zero-output
__global__ void product(const float *A, const float *B, float *C, int M, int N, int K) {
    const int row = blockIdx.x * blockDim.x + threadIdx.x, col = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < M && col < K) {
        float sum = 0;
        for (int i = 0; i < N; i++)
            sum += A[row * N + i] * B[i * K + col];
        C[row * K + col] = sum;
    }
}
