// says: one block, with n = 64 only
// mistake: s/stride = blockDim.x; stride > 0/stride = blockDim.x; stride > 1/ => The sum of values
__global__ void sum_by_habit(float *in, float *sum) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    for (int stride = blockDim.x / 2; stride > 0; stride /= 2) {
        if (threadIdx.x < stride) in[i] += in[i + stride];
        __syncthreads();
    }
    if (threadIdx.x == 0) *sum = in[i];
}
__global__ void sum_spare(float *in, float *sum) {
    for (int stride = blockDim.x; stride > 0; stride /= 2) {
        if (threadIdx.x < stride) in[threadIdx.x] += in[threadIdx.x + stride];
        __syncthreads();
    }
    if (threadIdx.x == 0) *sum = in[0];
}
void demonstrate() {
    float *in = nullptr, *sum = nullptr;
    sum_by_habit<<<1, 64>>>(in, sum);
}
