// says: a file that holds the count 32 and as many numbers
// mistake: /cudaMemset/d => which nothing has written
#include <cstdio>
#include <vector>

__global__ void histogram(const int *values, int *counts, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(&counts[values[i]], 1);
}

int main(int argc, char **argv) {
    FILE *file = argc > 1 ? fopen(argv[1], "r") : nullptr;
    int n = 0, value, counts[256], *d_values, *d_counts;
    std::vector<int> values;
    if (!file || fscanf(file, "%d", &n) != 1) return 1;
    while (fscanf(file, "%d", &value) == 1) values.push_back(value);
    if ((int)values.size() != n) return 1;
    cudaMalloc(&d_values, n * sizeof(int)), cudaMalloc(&d_counts, sizeof counts);
    cudaMemcpy(d_values, values.data(), n * sizeof(int), cudaMemcpyHostToDevice);
    cudaMemset(d_counts, 0, sizeof counts);
    histogram<<<(n + 255) / 256, 256>>>(d_values, d_counts, n);
    cudaMemcpy(counts, d_counts, sizeof counts, cudaMemcpyDeviceToHost);
}
