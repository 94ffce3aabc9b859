// Its bounds check is true of no thread.
__global__ void add(const float *a, const float *b, float *c, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < 0 && i < n)
        c[i] = a[i] + b[i];
}
