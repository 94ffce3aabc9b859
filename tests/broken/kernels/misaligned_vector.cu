// Loads a float2 from every element, odd ones too.
__global__ void add(const float *a, const float *b, float *c, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i + 1 < n) {
        const float2 pair = *reinterpret_cast<const float2 *>(a + i);
        c[i] = pair.x + b[i] + 0 * pair.y;
    } else if (i < n) {
        c[i] = a[i] + b[i];
    }
}
