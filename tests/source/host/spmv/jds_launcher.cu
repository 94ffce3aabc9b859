// says: Entry: multiply
// mistake: s|(rows + 63) / 64|rows / 64|; s/multiply/spmvJDS/
// mistake: s|(rows + 63) / 64, 64|1, 64| => Entry: multiply
// mistake: s|cudaMemset(y, 0, 400);|| => starts at zero
#include "course.h"
__global__ void spmv_jds(int rows, int numTiles, const int *colIdx, const float *values, const int *rowPerm,
                         const int *iterPtr, const float *x, float *y) {
    const int place = blockIdx.x * blockDim.x + threadIdx.x;
    for (int k = 0; k < numTiles && iterPtr[k] + place < iterPtr[k + 1]; k++)
        y[rowPerm[place]] += values[iterPtr[k] + place] * x[colIdx[iterPtr[k] + place]];
}
void multiply(int rows, int numTiles, const int *colIdx, const float *values, const int *rowPerm, const int *iterPtr,
              const float *x, float *y) {
    spmv_jds<<<(rows + 63) / 64, 64>>>(rows, numTiles, colIdx, values, rowPerm, iterPtr, x, y);
}
int main() {
    Course c;
    float *y;
    cudaMalloc(&y, 400); cudaMemset(y, 0, 400);
    multiply(100, c.tiles, c.columns, c.values, c.order, c.starts, c.x, y);
}
