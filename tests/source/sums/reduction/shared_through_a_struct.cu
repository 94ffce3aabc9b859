// says: each section of 128 alone
// mistake: s/i < n ? in\[i\] : 0/in[i]/
// mistake: s/<<<blocks, 128,/<<<blocks, 2048,/ => the limit is 1024
struct SharedFloats {
    __device__ operator float *() {
        extern __shared__ float memory[];
        return memory;
    }
};
__global__ void reduce(const float *in, float *out, int n) {
    float *sums = SharedFloats();
    const int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    sums[t] = i < n ? in[i] : 0;
    for (int stride = blockDim.x / 2; stride > 0; stride /= 2) {
        __syncthreads();
        if (t < stride) sums[t] += sums[t + stride];
    }
    if (t == 0) out[blockIdx.x] = sums[0];
}
void launch(float **arrays, int blocks, int n) { reduce<<<blocks, 128, 512>>>(arrays[0], arrays[1], n); }
