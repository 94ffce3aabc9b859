// says: numARows=m, numAColumns=k, numBRows=k, numBColumns=n, numCRows=m, numCColumns=n
// mistake: s/A\[row \* numAColumns/A[row * numARows/
#include <wb.h>

__global__ void multiply(float *A, float *B, float *C, int numARows, int numAColumns, int numBRows,
                         int numBColumns, int numCRows, int numCColumns) {
    int row = blockIdx.y * blockDim.y + threadIdx.y, col = blockIdx.x * blockDim.x + threadIdx.x;
    if (row < numCRows && col < numCColumns) {
        float sum = 0;
        for (int i = 0; i < numBRows; i++)
            sum += A[row * numAColumns + i] * B[i * numBColumns + col];
        C[row * numCColumns + col] = sum;
    }
}
