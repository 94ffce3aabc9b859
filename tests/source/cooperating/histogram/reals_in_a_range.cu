// says: the edges of its bins were not tested
// mistake: s|values\[i\] - lower|values[i] + lower|
// mistake: s|, float lower, float upper||; s|(values\[i\] - lower) / (upper - lower)|values[i]| => Not checked
__global__ void histogram(const float *values, int *counts, int n, int bins, float lower, float upper) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(&counts[max(0, min(bins - 1, (int)((values[i] - lower) / (upper - lower) * bins)))], 1);
}
