// The sum of n floats. Each thread adds up its share, the block folds those sums in shared memory, and one
// thread adds the block's sum to the total: one atomic a block, in place of one an element.
__global__ void sum(const float *values, float *total, int n) {
    __shared__ float partial[1024];

    float mine = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        mine += values[i];
    partial[threadIdx.x] = mine;

    // Halving needs a block whose size is a power of two: the config has that as a constraint.
    for (int stride = blockDim.x / 2; stride > 0; stride /= 2) {
        __syncthreads();
        if (threadIdx.x < stride)
            partial[threadIdx.x] += partial[threadIdx.x + stride];
    }
    if (threadIdx.x == 0)
        atomicAdd(total, partial[0]);
}
