// Right, but it holds a hundred values at once: a block of 1,024 threads has too few registers for that.
__global__ void add(const float *a, const float *b, float *c, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float held[100];
#pragma unroll
    for (int j = 0; j < 100; j++)
        held[j] = a[i] + static_cast<float>(j);
#pragma unroll 1
    for (int turn = 0; turn < n % 3; turn++) {
#pragma unroll
        for (int j = 0; j < 100; j++)
            held[j] = fminf(held[j], held[(j + 1) % 100]);
    }
    c[i] = held[0] + b[i];
}
