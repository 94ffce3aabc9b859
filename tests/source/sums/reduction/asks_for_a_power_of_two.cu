// says: asks for a power of two, so no other length was tried
// mistake: s/ (a power of two)// => n=1101
// mistake: s/(values, in, 4,/(total, in, 4,/ => host pointer that is not valid
#include <stdio.h>
__global__ void sum_in_place(float *values) {
    for (int stride = blockDim.x; stride > 0; stride /= 2) {
        if (threadIdx.x < stride) values[threadIdx.x] += values[threadIdx.x + stride];
        __syncthreads();
    }
}
int main() {
    int n;
    printf("Enter the length (a power of two): ");
    scanf("%d", &n);
    float *values = new float[n](), *in, *total;
    cudaMalloc(&in, 4 * n);
    cudaMemcpy(in, values, 4 * n, cudaMemcpyHostToDevice);
    sum_in_place<<<1, n / 2>>>(in);
    cudaMemcpy(values, in, 4, cudaMemcpyDeviceToHost);
}
