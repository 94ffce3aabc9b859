// says: The program is right
// mistake: s|const int blocks = 1|const int blocks = (n + 63) / 64| => race
// mistake: s|i + 1 < n \&\&|(i + 1 < n \|\| keys[i] > 1000) \&\&| => past the end
__global__ void odd_even_sort(int *keys, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    for (int phase = 0; phase < n; phase++, __syncthreads())
        if (i < n && i % 2 == phase % 2 && i + 1 < n && keys[i] > keys[i + 1]) {
            const int larger = keys[i];
            keys[i] = keys[i + 1], keys[i + 1] = larger;
        }
}
int main() {
    const int n = 12;
    const int blocks = 1;
    int h[n] = {3, 1, 2}, *keys;
    cudaMalloc(&keys, sizeof h);
    cudaMemcpy(keys, h, sizeof h, cudaMemcpyHostToDevice);
    odd_even_sort<<<blocks, 64>>>(keys, n);
    cudaMemcpy(h, keys, sizeof h, cudaMemcpyDeviceToHost);
}
