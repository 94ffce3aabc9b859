// says: a copy with N = 65541 only, as its own 8388613 would take too long
// says: It leaves a partial sum for each block
// mistake: s/own += in/own = in/ => The sum of values
// also: s/^const int N = \(.*\);/#define N (\1)/
const int N = 8 * 1024 * 1024 + 5;
__global__ void sum_strided(const float *in, float *out) {
    __shared__ float sums[64];
    float own = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < N; i += gridDim.x * blockDim.x) own += in[i];
    sums[threadIdx.x] = own;
    __syncthreads();
    for (int i = 1; i < 64 && threadIdx.x == 0; i++) own += sums[i];
    if (threadIdx.x == 0) out[blockIdx.x] = own;
}
