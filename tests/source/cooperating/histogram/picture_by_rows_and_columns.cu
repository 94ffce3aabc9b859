// says: a factor of n
// mistake: s| \&\& y < height|| => past the end
__global__ void histogram(const unsigned char *pixels, unsigned *counts, int width, int height) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height)
        atomicAdd(&counts[pixels[y * width + x]], 1);
}
