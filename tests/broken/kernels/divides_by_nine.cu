// Divides by 9 at the edges too, where the patch is smaller.
__global__ void blur(const unsigned char *in, unsigned char *out, int width, int height) {
    const int col = blockIdx.x * blockDim.x + threadIdx.x;
    const int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (col >= width || row >= height)
        return;
    int sum = 0;
    for (int y = row - 1; y <= row + 1; y++)
        for (int x = col - 1; x <= col + 1; x++)
            if (y >= 0 && y < height && x >= 0 && x < width)
                sum += in[y * width + x];
    out[row * width + col] = sum / 9;
}
