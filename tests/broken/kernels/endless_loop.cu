// Waits for a flag that nobody sets.
__device__ volatile int ready;

__global__ void add(const float *a, const float *b, float *c, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    while (!ready) {
    }
    if (i < n)
        c[i] = a[i] + b[i];
}
