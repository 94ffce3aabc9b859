// mistake: s|stride >>= 1|stride >>= 2| => sum
// mistake: s|stride >>= 1|stride >>= 2|; s|reduce_halving<<<4, 64>>>(in|reduce_halving<<<4, 64>>>(out| => Not checked
#include "stopwatch.h"
__global__ void reduce_doubling(float *in, float *out) {
    float *part = in + blockIdx.x * blockDim.x;
    for (int stride = 1; stride < blockDim.x; stride *= 2, __syncthreads())
        if (threadIdx.x % (2 * stride) == 0)
            part[threadIdx.x] += part[threadIdx.x + stride];
    if (threadIdx.x == 0)
        out[blockIdx.x] = part[0];
}
__global__ void reduce_halving(float *in, float *out) {
    float *part = in + blockIdx.x * blockDim.x;
    for (int stride = blockDim.x / 2; stride > 0; stride >>= 1, __syncthreads())
        if (threadIdx.x < stride)
            part[threadIdx.x] += part[threadIdx.x + stride];
    if (threadIdx.x == 0)
        out[blockIdx.x] = part[0];
}
int main() {
    Stopwatch watch;
    float *in = watch.input(), *out = watch.output();
    reduce_doubling<<<4, 64>>>(in, out);
    reduce_halving<<<4, 64>>>(in, out);
}
