// says: the choice 1
// mistake: s/phase < n/phase < n \/ choice/ => the choice 2
#include <stdio.h>
__global__ void exchange(int *keys, int n, int phase) {
    int i = 2 * blockIdx.x + phase % 2;
    if (i + 1 < n && keys[i] > keys[i + 1]) {
        int first = keys[i];
        keys[i] = keys[i + 1], keys[i + 1] = first;
    }
}
int main() {
    int choice, n, keys[300], *d_keys;
    if (scanf("%d %d", &choice, &n) != 2 || choice > 2 || n > 300) return 1;
    for (int i = 0; i < n; i++) scanf("%d", &keys[i]);
    cudaMalloc(&d_keys, 4 * n);
    cudaMemcpy(d_keys, keys, 4 * n, cudaMemcpyHostToDevice);
    for (int phase = 0; phase < n; phase++) exchange<<<n, 1>>>(d_keys, n, phase);
    cudaMemcpy(keys, d_keys, 4 * n, cudaMemcpyDeviceToHost);
}
