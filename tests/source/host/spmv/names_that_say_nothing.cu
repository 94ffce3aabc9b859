// says: IA=row_offsets, JA=columns
// mistake: s/x\[JA\[j\]\]/x[JA[j] \/ 2]/ => are wrong|is wrong
__global__ void spmv(float *y, const float *A, const int *IA, const int *JA, int M, const float *x) {
    const int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= M) return;
    y[row] = 0;
    for (int j = IA[row]; j < IA[row + 1]; j++) y[row] += A[j] * x[JA[j]];
}
