// says: It leaves a partial sum for each block
// mistake: s/malloc(sizeof(int) \* n)/malloc(0)/; s/i < n; i++) host/i < 0; i++) host/
#include <crt/device_functions.h>
#include <stdlib.h>
// Each thread takes four values, so at small sizes the first block has all of them.
__global__ void reduce(const int *in, int *out, int n) {
    __shared__ int sums[64];
    const int t = threadIdx.x;
    sums[t] = 0;
    for (int i = blockIdx.x * 256 + t; i < n && i < blockIdx.x * 256 + 256; i += 64) sums[t] += in[i];
    for (int stride = 32; stride > 0; stride /= 2) {
        __syncthreads();
        if (t < stride) sums[t] += sums[t + stride];
    }
    if (t == 0) out[blockIdx.x] = sums[0];
}
int main() {
    int n = 1000, *host = (int *)malloc(sizeof(int) * n), *in, *out, parts[4], total = 0;
    for (int i = 0; i < n; i++) host[i] = 1;
    cudaMallocAsync(&in, 4 * n, cudaStreamDefault), cudaMalloc(&out, sizeof parts);
    cudaMemcpy(in, host, 4 * n, cudaMemcpyHostToDevice);
    reduce<<<4, 64>>>(in, out, n);
    cudaMemcpy(parts, out, sizeof parts, cudaMemcpyDeviceToHost);
    for (int part : parts) total += part;
    return total != n;
}
