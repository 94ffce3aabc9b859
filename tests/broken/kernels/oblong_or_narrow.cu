// Steps from row to row by the height, and also leaves out an image that is two pixels wide.
__global__ void to_gray(const unsigned char *rgb, unsigned char *gray, int width, int height) {
    const int col = blockIdx.x * blockDim.x + threadIdx.x;
    const int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (col < width && row < height && width != 2) {
        const int pixel = row * height + col;
        gray[pixel] = 0.299F * rgb[3 * pixel] + 0.587F * rgb[3 * pixel + 1] + 0.114F * rgb[3 * pixel + 2];
    }
}
