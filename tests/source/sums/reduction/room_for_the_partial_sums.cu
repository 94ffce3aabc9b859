// says: The program is right
// mistake: /return 1/d => past the end of
#include <stdlib.h>
const int MOST_BLOCKS = 20000;
__global__ void add_runs(const float *in, float *sums, int n) {
    float sum = 0;
    for (int i = 128 * blockIdx.x; i < 128 * blockIdx.x + 128 && i < n; i++) sum += in[i];
    sums[blockIdx.x] = sum;
}
int main(int, char **argv) {
    const int n = atoi(argv[1]), blocks = (n + 127) / 128;
    if (blocks > MOST_BLOCKS) return 1;
    float *values = (float *)calloc(n, sizeof(float)), *in, *sums, total = 0;
    cudaMalloc(&in, n * sizeof(float)), cudaMalloc(&sums, MOST_BLOCKS * sizeof(float));
    cudaMemcpy(in, values, n * sizeof(float), cudaMemcpyHostToDevice);
    add_runs<<<blocks, 1>>>(in, sums, n);
    cudaMemcpy(values, sums, blocks * sizeof(float), cudaMemcpyDeviceToHost);
    for (int i = 0; i < blocks; i++) total += values[i];
}
