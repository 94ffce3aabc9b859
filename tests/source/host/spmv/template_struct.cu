// says: A.value=values
template <typename T> struct Matrix { unsigned *rowIdx, *colIdx; T *value; unsigned num_nonzero; };
template <typename T> __global__ void spmv(Matrix<T> A, const T *x, T *y) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < A.num_nonzero) atomicAdd(&y[A.rowIdx[i]], A.value[i] * x[A.colIdx[i]]);
}
