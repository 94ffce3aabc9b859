// says: threads_per_block=256
// mistake: s/(2 \* radius + 1) \* sizeof/2 * radius * sizeof/ => dynamic shared memory
__global__ void convolve(const float *image, const float *mask, float *output, int n, int radius) {
    extern __shared__ float weights[];
    if (threadIdx.x <= 2 * radius) weights[threadIdx.x] = mask[threadIdx.x];
    __syncthreads();
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int k = -radius; k <= radius && i < n; k++)
        if (i + k >= 0 && i + k < n) sum += image[i + k] * weights[k + radius];
    if (i < n) output[i] = sum;
}
void stencil(const float *image, const float *mask, float *output, int n, int radius, int threads_per_block) {
    const int blocks = (n + threads_per_block - 1) / threads_per_block;
    convolve<<<blocks, threads_per_block, (2 * radius + 1) * sizeof(float)>>>(image, mask, output, n, radius);
}
