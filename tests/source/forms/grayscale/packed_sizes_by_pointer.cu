// says: red in the lowest byte
// says: rows=height, cols=width
__global__ void to_gray(const unsigned *words, unsigned char *levels, const int *rows, const int *cols,
                        int first_row = 0) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x,
              y = first_row + blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= *cols || y >= rows[0])
        return;
    const unsigned word = words[y * *cols + x];
    levels[y * *cols + x] = 0.299f * (word & 255) + 0.587f * (word >> 8 & 255) + 0.114f * (word >> 16 & 255);
}
