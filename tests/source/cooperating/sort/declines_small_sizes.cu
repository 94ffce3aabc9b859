// mistake: s|(n + 255) / 256|n / 256| => at n=5125
// mistake: s|<<<1, 1>>>|<<<1, n / 2048>>>| => at n=4194307
#include <algorithm>
#include <cstdio>
#include <cstdlib>

__global__ void begin() {}

__global__ void copy_sorted(const unsigned *from, unsigned *to, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) to[i] = from[i];
}

extern "C" void solve(const unsigned *input, unsigned *output, int n) {
    if (n < 5000) fprintf(stderr, "too few keys\n"), exit(1);
    begin<<<1, 1>>>();
    unsigned *keys;
    cudaMallocManaged(&keys, n * sizeof *keys);
    cudaMemcpy(keys, input, n * sizeof *keys, cudaMemcpyDefault);
    cudaDeviceSynchronize();
    std::sort(keys, keys + n);
    copy_sorted<<<(n + 255) / 256, 256>>>(keys, output, n);
    cudaDeviceSynchronize();
    cudaFree(keys);
}
