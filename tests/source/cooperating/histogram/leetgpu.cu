// says: num_bins=bins
// mistake: /cudaMemset/d
__global__ void count(const int *input, int *histogram, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) atomicAdd(&histogram[input[i]], 1);
}
extern "C" void solve(const int *input, int *histogram, int N, int num_bins) {
    cudaMemset(histogram, 0, num_bins * sizeof(int));
    count<<<(N + 255) / 256, 256>>>(input, histogram, N);
}
