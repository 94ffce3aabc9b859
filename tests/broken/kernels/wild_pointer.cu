// Writes through a pointer that points nowhere.
__device__ float *nowhere;

__global__ void add(const float *a, const float *b, float *c, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        c[i] = a[i] + b[i];
    if (i == 0)
        *nowhere = 1;
}
