// Rounds one input to FP16.
#include <cuda_fp16.h>

__global__ void multiply(const float *a, const float *b, float *c, int m, int n, int k) {
    const int col = blockIdx.x * blockDim.x + threadIdx.x;
    const int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < m && col < n) {
        float sum = 0;
        for (int i = 0; i < k; i++)
            sum += __half2float(__float2half(a[row * k + i])) * b[i * n + col];
        c[row * n + col] = sum;
    }
}
