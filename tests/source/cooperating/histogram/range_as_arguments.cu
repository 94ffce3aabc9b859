// says: max_value=bins - 1
// says: unused=a number that is not read
__global__ void histogram(const int *data, int *counts, int n, int bins, int min_value, int max_value, int unused) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(&counts[(data[i] - min_value) * bins / (max_value - min_value + 1)], 1);
}
