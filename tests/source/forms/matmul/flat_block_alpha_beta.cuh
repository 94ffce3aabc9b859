// says: alpha=1, A=A, lda=k, B=B, ldb=n, beta=0, C=C, ldc=n
// says: block 1024x1x1 only
// mistake: s/row < M && col < N/true/ => multiples of its tile
template <typename T, const unsigned SIDE>
__global__ void sgemm(int M, int N, int K, T alpha, const T *__restrict__ A, int lda, const T *__restrict__ B,
                      int ldb, T beta, T *C, int ldc) {
    const int row = blockIdx.x * SIDE + threadIdx.x / SIDE, col = blockIdx.y * SIDE + threadIdx.x % SIDE;
    if (row < M && col < N) {
        T sum = 0;
        for (int i = 0; i < K; i++)
            sum += A[row * lda + i] * B[i * ldb + col];
        C[row * ldc + col] = alpha * sum + beta * C[row * ldc + col];
    }
}

template __global__ void sgemm<float, 32>(int, int, int, float, const float *, int, const float *, int, float,
                                          float *, int);
