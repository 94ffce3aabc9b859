// says: also right at other sizes
// mistake: s|(n + 63) / 64|n / 64| => the arguments
#include <cublas_v2.h>
#include <stdlib.h>
__global__ void histogram(const char *text, int *counts, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        atomicAdd(&counts[(text[i] - 'a') / 4], 1);
}
int main(int argc, char **argv) {
    const int n = argc > 1 ? atoi(argv[1]) : 512;
    char *h = (char *)malloc(n), *text;
    int found[7], *counts;
    for (int i = 0; i < n; i++)
        h[i] = 'a' + i % 26;
    cudaMalloc(&text, n), cudaMalloc(&counts, sizeof found);
    cudaMemcpy(text, h, n, cudaMemcpyHostToDevice), cudaMemset(counts, 0, sizeof found);
    histogram<<<(n + 63) / 64, 64>>>(text, counts, n);
    cudaMemcpy(found, counts, sizeof found, cudaMemcpyDeviceToHost);
}
