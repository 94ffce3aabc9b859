// says: bytes of dynamic shared memory
__global__ void blur(const unsigned char *in, unsigned char *out, int width, int height, int radius) {
    extern __shared__ unsigned char tile[];
    const int span = blockDim.x + 2 * radius, rows = blockDim.y + 2 * radius;
    const int left = blockIdx.x * blockDim.x - radius, top = blockIdx.y * blockDim.y - radius;
    for (int i = threadIdx.y * blockDim.x + threadIdx.x; i < span * rows; i += blockDim.x * blockDim.y) {
        const int x = left + i % span, y = top + i / span;
        tile[i] = x >= 0 && x < width && y >= 0 && y < height ? in[y * width + x] : 0;
    }
    __syncthreads();
    const int x = left + radius + threadIdx.x, y = top + radius + threadIdx.y;
    if (x >= width || y >= height)
        return;
    int sum = 0;
    for (int dy = 0; dy <= 2 * radius; dy++)
        for (int dx = 0; dx <= 2 * radius; dx++)
            sum += tile[(threadIdx.y + dy) * span + threadIdx.x + dx];
    const int across = min(x + radius, width - 1) - max(x - radius, 0) + 1;
    out[y * width + x] = sum / (across * (min(y + radius, height - 1) - max(y - radius, 0) + 1));
}

void launch(const unsigned char *in, unsigned char *out, int width, int height, int radius) {
    dim3 block;
    block.x = 32;
    block.y = 4;
    const size_t bytes = (block.x + 2 * radius) * (block.y + 2 * radius) * sizeof(unsigned char);
    blur<<<dim3((width + 31) / 32, (height + 3) / 4), block, bytes>>>(in, out, width, height, radius);
}
