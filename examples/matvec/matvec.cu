// y = A x, one thread a row.
__global__ void matvec(const float *A, const float *x, float *y, int rows, int columns) {
    const int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows)
        return;
    float sum = 0;
    for (int column = 0; column < columns; column++)
        sum += A[row * columns + column] * x[column];
    y[row] = sum;
}
