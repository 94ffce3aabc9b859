// says: one block, with n = 128 only
// mistake: s|d > 0|d > 1|
__global__ void reduce(float *input, float *output) {
    for (int d = blockDim.x; d > 0; d /= 2) { if (threadIdx.x < d) input[threadIdx.x] += input[threadIdx.x + d]; __syncthreads(); }
    if (threadIdx.x == 0) *output = input[0];
}
void launch(float *input, float *output) { reduce<<<1, 64>>>(input, output); }
