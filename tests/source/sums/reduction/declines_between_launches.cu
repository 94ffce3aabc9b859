// says: only, as it declines more
#include <stdio.h>
__global__ void sum_parts(const float *in, float *parts, int n) {
    float sum = 0;
    for (int i = blockIdx.x * 64; i < n && i < blockIdx.x * 64 + 64; i++)
        sum += in[i];
    parts[blockIdx.x] = sum;
}
extern "C" void solve(const float *input, float *output, int n) {
    const int blocks = (n + 63) / 64;
    float *parts;
    cudaMalloc(&parts, 4 * blocks);
    sum_parts<<<blocks, 1>>>(input, parts, n);
    if (blocks > 64) {
        fprintf(stderr, "too many parts\n");
        cudaFree(parts);
        return;
    }
    sum_parts<<<1, 1>>>(parts, output, blocks);
    cudaFree(parts);
}
