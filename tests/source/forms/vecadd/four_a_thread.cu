// says: ceil(n/(4*block.x))
// mistake: s/j < n; j++/j < n - 1; j++/
#define AS_FLOAT4(value) (reinterpret_cast<float4 *>(&(value))[0])

__global__ void add4(float *a, float *b, float *c, int n) {
    const int i = 4 * (blockIdx.x * blockDim.x + threadIdx.x);
    if (i + 3 < n) {
        const float4 x = AS_FLOAT4(a[i]), y = AS_FLOAT4(b[i]);
        AS_FLOAT4(c[i]) = make_float4(x.x + y.x, x.y + y.y, x.z + y.z, x.w + y.w);
    } else {
        for (int j = i; j < n; j++)
            c[j] = a[j] + b[j];
    }
}
