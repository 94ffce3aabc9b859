// says: one block, with n = 512 only
// mistake: s/stride >= 1/stride > 1/ => The sum of values
__global__ void sum_in_one_block(float *input, int length, float *output) {
    for (int stride = blockDim.x; stride >= 1; stride /= 2) {
        if (threadIdx.x < stride) input[threadIdx.x] += input[threadIdx.x + stride];
        __syncthreads();
    }
    if (threadIdx.x == 0) *output = input[0];
}
