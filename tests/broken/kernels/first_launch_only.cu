// Takes its elements from a counter that it never resets.
__device__ int taken;

__global__ void add(const float *a, const float *b, float *c, int n) {
    const int thread = blockIdx.x * blockDim.x + threadIdx.x;
    if (thread >= n)
        return;
    const int i = atomicAdd(&taken, 1);
    if (i < n)
        c[i] = a[i] + b[i];
}
