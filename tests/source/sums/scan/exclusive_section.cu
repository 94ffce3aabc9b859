// says: It computes an exclusive scan
// says: each section of 64 alone
#define SECTION_SIZE 64
__global__ void scan(const int *X, int *Y, unsigned N) {
    __shared__ int XY[SECTION_SIZE];
    unsigned t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    XY[t] = t > 0 && i < N ? X[i - 1] : 0;
    for (unsigned stride = 1; stride < blockDim.x; stride *= 2) {
        __syncthreads();
        int left = t >= stride ? XY[t - stride] : 0;
        __syncthreads();
        XY[t] += left;
    }
    if (i < N) Y[i] = XY[t];
}
