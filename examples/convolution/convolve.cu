// A 2-D convolution with a square filter, one thread an output. Cells outside the image count as zero.
__global__ void convolve(const float *image, const float *filter, float *result, int radius, int width,
                         int height) {
    const int column = blockIdx.x * blockDim.x + threadIdx.x;
    const int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (column >= width || row >= height)
        return;

    const int side = 2 * radius + 1;
    float sum = 0;
    for (int i = 0; i < side; i++)
        for (int j = 0; j < side; j++) {
            const int y = row - radius + i, x = column - radius + j;
            if (y >= 0 && y < height && x >= 0 && x < width)
                sum += filter[i * side + j] * image[y * width + x];
        }
    result[row * width + column] = sum;
}
