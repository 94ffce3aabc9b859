// says: also right at n=1101; n=200; n=4096; n=11341
// mistake: s|i += gridDim.x \* blockDim.x|i = n| => A program must refuse a size that it cannot do
__global__ void histogram(const unsigned char *input, unsigned *counts, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) atomicAdd(&counts[input[i]], 1);
}
int main(int argc, char **argv) {
    const int n = atoi(argv[1]);
    unsigned char *input;
    unsigned found[256], *counts;
    cudaMalloc(&input, n), cudaMalloc(&counts, sizeof found);
    cudaMemcpy(input, calloc(n, 1), n, cudaMemcpyHostToDevice), cudaMemset(counts, 0, sizeof found);
    histogram<<<20, 256>>>(input, counts, n);
    cudaMemcpy(found, counts, sizeof found, cudaMemcpyDeviceToHost);
}
