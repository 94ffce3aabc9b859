// mistake: s|i += 2|i += 4| => sumMinLoadsInPairs
__global__ void sumMinLoads(const float *in, float *sum, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(sum, in[i]);
}
__global__ void sumMinLoadsInPairs(const float *in, float *sum, int n) {
    for (int i = 0; i < n && blockIdx.x + threadIdx.x == 0; i += 2) *sum += in[i] + (i + 1 < n ? in[i + 1] : 0);
}
