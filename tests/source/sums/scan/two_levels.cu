// says: Also tried: n=1101; n=200; n=4096
// mistake: /^    if (blocks > 256)/,+1d => A program must refuse a size that it cannot do
#include <stdio.h>
__global__ void scan_sections(const float *in, float *out, float *totals, int n) {
    float sum = 0;
    for (int i = blockIdx.x * 32; i < n && i < blockIdx.x * 32 + 32; i++)
        out[i] = sum += in[i];
    totals[blockIdx.x] = sum;
}
__global__ void join(float *totals, int blocks) {
    for (int b = 1; b < blocks && b < 256; b++)
        totals[b] += totals[b - 1];
}
__global__ void add_offsets(float *out, const float *totals, int n) {
    const int i = blockIdx.x * 32 + threadIdx.x;
    if (i < n && blockIdx.x > 0)
        out[i] += totals[blockIdx.x - 1];
}
int main(int argc, char **argv) {
    const int n = atoi(argv[1]), blocks = (n + 31) / 32;
    if (blocks > 256)
        return printf("too long\n");
    float *h = (float *)calloc(n, 4), *in, *out, *totals;
    cudaMalloc(&in, 4 * n), cudaMalloc(&out, 4 * n), cudaMalloc(&totals, 4 * blocks);
    cudaMemcpy(in, h, 4 * n, cudaMemcpyHostToDevice);
    scan_sections<<<blocks, 1>>>(in, out, totals, n);
    join<<<1, 1>>>(totals, blocks);
    add_offsets<<<blocks, 32>>>(out, totals, n);
    cudaMemcpy(h, out, 4 * n, cudaMemcpyDeviceToHost);
}
