// says: n=4202496
// mistake: s/b < sections;/b < sections \&\& b < 2048;/ => n=4202496
#include <stdlib.h>
__global__ void scan_sections(float *values, float *totals, int n) {
    float sum = 0;
    for (int i = 2048 * blockIdx.x; i < 2048 * blockIdx.x + 2048 && i < n; i++) values[i] = sum += values[i];
    totals[blockIdx.x] = sum;
}
__global__ void join(float *totals, int sections) {
    for (int b = 1; b < sections; b++) totals[b] += totals[b - 1];
}
__global__ void add_offsets(float *values, const float *totals, int n) {
    for (int i = 1024 * blockIdx.x; i >= 2048 && i < 1024 * blockIdx.x + 1024 && i < n; i++) values[i] += totals[i / 2048 - 1];
}
int main(int, char **argv) {
    const int n = atoi(argv[1]), sections = (n + 2047) / 2048;
    float *values = (float *)calloc(n, sizeof(float)), *on_device, *totals;
    cudaMalloc(&on_device, 4 * n), cudaMalloc(&totals, 4 * sections);
    cudaMemcpy(on_device, values, 4 * n, cudaMemcpyHostToDevice);
    scan_sections<<<sections, 1>>>(on_device, totals, n);
    join<<<1, 1>>>(totals, sections);
    add_offsets<<<(n + 1023) / 1024, 1>>>(on_device, totals, n);
    cudaMemcpy(values, on_device, 4 * n, cudaMemcpyDeviceToHost);
}
