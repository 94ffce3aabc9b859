// says: column-major
// mistake: s/B(i, col)/B(col, i)/
#define A(i, j) A[(i) + (j) * M]
#define B(i, j) B[(i) + (j) * K]

__global__ void gemm(int M, int N, int K, float *A, float *B, float *C) {
    const int row = blockIdx.x * 32 + threadIdx.x, col = blockIdx.y * 8 + threadIdx.y;
    if (row >= M || col >= N)
        return;
    float sum = 0;
    for (int i = 0; i < K; i++)
        sum += A(row, i) * B(i, col);
    C[row + col * M] = sum;
}
