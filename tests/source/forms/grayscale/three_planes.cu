// says: red=red, green=green, blue=blue
// mistake: s/green\[i\]/red[i]/
__global__ void rgb2gray(unsigned char *red, unsigned char *green, unsigned char *blue, unsigned char *gray,
                         unsigned width, unsigned height) {
    unsigned row = blockIdx.y * blockDim.y + threadIdx.y, col = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned i = row * width + col;
    if (row < height && col < width)
        gray[i] = 0.299f * red[i] + 0.587f * green[i] + 0.114f * blue[i];
}
