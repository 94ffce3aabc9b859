// says: It keeps sums in `mean`
// says: block (width); grid (height)
__global__ void blur(const double *picture, double *mean, int width, int height, int channels) {
    const int x = threadIdx.x, y = blockIdx.x;
    for (int c = 0; c < channels; c++) {
        const int at = (y * width + x) * channels + c;
        int taps = 0;
        mean[at] = 0;
        for (int row = y - 1; row <= y + 1; row++) {
            double along_row = 0;
            for (int col = x - 1; col <= x + 1; col++)
                if (row >= 0 && row < height && col >= 0 && col < width) {
                    along_row += picture[(row * width + col) * channels + c];
                    taps++;
                }
            mean[at] += along_row;
        }
        mean[at] /= taps;
    }
}
