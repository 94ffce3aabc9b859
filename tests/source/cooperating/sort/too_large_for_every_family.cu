// says: The program is right
// mistake: s|phase < n;|phase < n - 1;| => descending order
__global__ void exchange(int *keys, int n, int phase) {
    const int i = 2 * (blockIdx.x * blockDim.x + threadIdx.x) + phase % 2;
    if (i + 1 < n && keys[i] > keys[i + 1]) {
        const int larger = keys[i];
        keys[i] = keys[i + 1], keys[i + 1] = larger;
    }
}
int main() {
    const int n = 3000;
    int h[n] = {3, 1, 2}, *keys;
    cudaMalloc(&keys, sizeof h);
    cudaMemcpy(keys, h, sizeof h, cudaMemcpyHostToDevice);
    for (int phase = 0; phase < n; phase++) exchange<<<6, 256>>>(keys, n, phase);
    cudaMemcpy(h, keys, sizeof h, cudaMemcpyDeviceToHost);
}
