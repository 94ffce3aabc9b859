// says: its grid has no blocks
// mistake: s/pass < 4;/pass < 2;/
// mistake: s/pass % 2);$/pass % 2), cudaGetLastError() ? exit(1) : (void)0;/ => its grid has no blocks
#include <stdlib.h>
__global__ void exchange(int *keys, int first) {
    const int i = 2 * blockIdx.x + first, low = min(keys[i], keys[i + 1]), high = max(keys[i], keys[i + 1]);
    keys[i] = low, keys[i + 1] = high;
}
int main() {
    int host[3] = {3, 2, 1}, *keys;
    cudaMalloc(&keys, sizeof host);
    cudaMemcpy(keys, host, sizeof host, cudaMemcpyHostToDevice);
    for (int pass = 0; pass < 4; pass++) exchange<<<pass < 3, 1>>>(keys, pass % 2);
    cudaMemcpy(host, keys, sizeof host, cudaMemcpyDeviceToHost);
}
