// mistake: s/ cudaMemset(counts, 0, 4 \* bins);// => cudaMallocManaged does not promise zeros
__global__ void histogram(const unsigned char *input, unsigned *counts) { atomicAdd(&counts[input[threadIdx.x]], 1); }
int main() {
    const int n = 100, bins = 256;
    unsigned char *input;
    unsigned *counts;
    cudaMallocManaged(&input, n), cudaMallocManaged(&counts, 4 * bins);
    cudaMemset(input, 7, n); cudaMemset(counts, 0, 4 * bins);
    histogram<<<1, n>>>(input, counts);
    cudaDeviceSynchronize();
}
