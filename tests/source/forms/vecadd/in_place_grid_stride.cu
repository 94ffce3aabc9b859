// says: y=b and then c
// mistake: s/i += stride/i += 2 * stride/
__global__ void add(int n, float *x, float *y) {
    int stride = blockDim.x * gridDim.x;
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    while (i < n) {
        y[i] = x[i] + y[i];
        i += stride;
    }
}
