// Right, but it holds a hundred values at once: a block of 1,024 threads has too few registers for that.
__global__ void add(const float *a, const float *b, float *c, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    const volatile float *source = a;
    float held[100];
#pragma unroll
    for (int j = 0; j < 100; j++)
        held[j] = source[i];
    float value = source[i];
#pragma unroll
    for (int j = 99; j >= 0; j--)
        value = (value - held[j]) + held[j];
    c[i] = value + b[i];
}
