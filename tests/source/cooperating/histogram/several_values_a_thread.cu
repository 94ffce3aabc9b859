// says: n=16385
// mistake: s/(n + 7) \/ 8/n \/ 8/ => n=16385
// also: s/<<<(threads + 63) \/ 64, 64>>>/<<<1, threads>>>/
#include <stdlib.h>
__global__ void count(const unsigned char *values, unsigned *counts, int n) {
    const int first = 8 * (blockIdx.x * blockDim.x + threadIdx.x);
    for (int i = first; i < first + 8 && i < n; i++) atomicAdd(&counts[values[i]], 1);
}
int main(int, char **argv) {
    const int n = atoi(argv[1]), threads = (n + 7) / 8;
    unsigned char *values;
    unsigned *counts, result[256];
    cudaMalloc(&values, n), cudaMalloc(&counts, sizeof result);
    cudaMemcpy(values, calloc(n, 1), n, cudaMemcpyHostToDevice);
    cudaMemset(counts, 0, sizeof result);
    count<<<(threads + 63) / 64, 64>>>(values, counts, n);
    cudaMemcpy(result, counts, sizeof result, cudaMemcpyDeviceToHost);
}
