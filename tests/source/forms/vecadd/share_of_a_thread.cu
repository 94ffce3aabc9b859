// says: values=3
__global__ void add(const float *a, const float *b, float *c, int values) {
    const int threads = gridDim.x * blockDim.x;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < values * threads; i += threads)
        c[i] = a[i] + b[i];
}
