// says: writes three channels a pixel
// mistake: s/out\[at + 2\] = level/out[at + 2] = in[at]/
__global__ void toGray(unsigned char *out, const unsigned char *in, int w, int h) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < w && y < h) {
        const int at = 3 * (y * w + x);
        const unsigned char level = 0.299f * in[at] + 0.587f * in[at + 1] + 0.114f * in[at + 2];
        out[at] = out[at + 1] = level;
        out[at + 2] = level;
    }
}
