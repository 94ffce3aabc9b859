// Takes for granted that there are at least eight elements.
__global__ void add(const float *a, const float *b, float *c, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && n / 8 > 0)
        c[i] = a[i] + b[i];
}
