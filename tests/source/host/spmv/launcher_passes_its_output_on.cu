// mistake: s|cudaMemset(y, 0, 400);|| => starts at zero
#include "course.h"
__global__ void spmv_csr(const int *row_ptr, const int *cols, const float *values, const float *x, float *y,
                         int rows) {
    const int row = blockIdx.x * blockDim.x + threadIdx.x;
    for (int k = row < rows ? row_ptr[row] : 0; row < rows && k < row_ptr[row + 1]; k++)
        y[row] += values[k] * x[cols[k]];
}
void multiply(Course *course, float *out) {
    spmv_csr<<<2, 64>>>(course->offsets, course->columns, course->values, course->x, out, 100);
}
int main() {
    float *y;
    cudaMalloc(&y, 400);
    cudaMemset(y, 0, 400);
    multiply(course_open(), y);
}
