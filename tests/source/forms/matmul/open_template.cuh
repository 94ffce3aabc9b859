// says: tested with BM=64 BN=64 BK=8 TM=8
// says: block 512x1x1 only
namespace ladder {
template <int BM, int BN, int BK, int TM>
__global__ void strips(int M, int N, int K, const float *A, const float *B, float *C) {
    __shared__ float As[BM * BK], Bs[BK * BN];
    const int t = threadIdx.x, top = blockIdx.y * BM, left = blockIdx.x * BN;
    float sum[TM] = {0};
    for (int k = 0; k < K; k += BK) {
        As[t] = top + t / BK < M && k + t % BK < K ? A[(top + t / BK) * K + k + t % BK] : 0;
        Bs[t] = k + t / BN < K && left + t % BN < N ? B[(k + t / BN) * N + left + t % BN] : 0;
        __syncthreads();
        for (int i = 0; i < BK; i++)
            for (int r = 0; r < TM; r++)
                sum[r] += As[(t / BN * TM + r) * BK + i] * Bs[i * BN + t % BN];
        __syncthreads();
    }
    C += (top + t / BN * TM) * N + left + t % BN;
    for (int r = 0; r < TM && top + t / BN * TM + r < M && left + t % BN < N; r++)
        C[r * N] = sum[r];
}
} // namespace ladder
