// mistake: s/if (offset > 0)/if (offset > BINS)/
#define BINS 256
__global__ void histogram(unsigned *out, const unsigned char *in, int width, int height) {
    const int offset = blockIdx.y * gridDim.x * BINS + blockIdx.x * BINS;
    const int row = blockIdx.y * blockDim.y + threadIdx.y, column = blockIdx.x * blockDim.x + threadIdx.x;
    if (row < height && column < width) atomicAdd(&out[offset + in[row * width + column]], 1);
    __syncthreads();
    if (offset > 0)
        for (int i = threadIdx.y * blockDim.x + threadIdx.x; i < BINS; i += blockDim.x * blockDim.y)
            atomicAdd(&out[i], out[offset + i]);
}
