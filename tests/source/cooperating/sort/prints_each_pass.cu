// says: right at its own size, n=20
// mistake: s/i + 1 < n/i + 2 < n/ => out of order
#include <stdio.h>
__global__ void exchange(int *keys, int n, int phase, int *moved) {
    int i = 2 * threadIdx.x + phase;
    if (i + 1 < n && keys[i] > keys[i + 1]) {
        int first = keys[i];
        keys[i] = keys[i + 1], keys[i + 1] = first, *moved = 1;
    }
}
int main() {
    int keys[20] = {3, 2, 1}, *d_keys, *d_moved, moved = 1;
    for (int i = 3; i < 20; i++) keys[i] = i + 1;
    cudaMalloc(&d_keys, sizeof keys), cudaMalloc(&d_moved, 4);
    while (moved) {
        cudaMemcpy(d_keys, keys, sizeof keys, cudaMemcpyHostToDevice);
        cudaMemset(d_moved, 0, 4);
        for (int phase = 0; phase < 2; phase++) exchange<<<1, 10>>>(d_keys, 20, phase, d_moved);
        cudaMemcpy(keys, d_keys, sizeof keys, cudaMemcpyDeviceToHost);
        cudaMemcpy(&moved, d_moved, 4, cudaMemcpyDeviceToHost);
        printf("%d\n", keys[0]);
    }
}
