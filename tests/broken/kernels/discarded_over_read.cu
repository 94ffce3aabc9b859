// Reads one element too far, and throws it away.
__global__ void add(const float *a, const float *b, float *c, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        const float next = *static_cast<const volatile float *>(b + i + 1);
        (void)next;
        c[i] = a[i] + b[i];
    }
}
