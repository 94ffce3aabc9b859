// Reads one element before the start, and throws it away.
__global__ void add(const float *a, const float *b, float *c, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        const float previous = *static_cast<const volatile float *>(a + i - 1);
        (void)previous;
        c[i] = a[i] + b[i];
    }
}
