// says: It uses clockRate at written_for_cuda_12.cu:13 in a way that needs CUDA 12 or earlier
// mistake: s/a\[i\] + b\[i\]/a[i] + rand()/ => It does not compile
#include <stdio.h>
#include <stdlib.h>
__global__ void add(const float *a, const float *b, float *c, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];
}
int main() {
    float *a, *b, *c;
    cudaDeviceProp device;
    cudaGetDeviceProperties(&device, 0);
    printf("%d kHz, mode %d\n", device.clockRate, device.computeMode);
    cudaMallocManaged(&a, 400), cudaMallocManaged(&b, 400), cudaMallocManaged(&c, 400);
    for (int i = 0; i < 100; i++) a[i] = b[i] = i;
    cudaMemAdvise(a, 400, cudaMemAdviseSetReadMostly, 0);
    cudaMemPrefetchAsync(a, 400, 0);
    add<<<1, 128>>>(a, b, c, 100);
    cudaThreadSynchronize();
}
