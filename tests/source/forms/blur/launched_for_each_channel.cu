// says: channels=channels, channel=channel
constexpr int R = 3;

__global__ void blurKernel(unsigned char *in, unsigned char *out, int width, int height, int channels, int channel) {
    int col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    if (col < width && row < height) {
        int sum = 0, count = 0;
        for (int y = row - R; y < row + R + 1; y++)
            for (int x = col - R; x < col + R + 1; x++)
                if (y > -1 && y < height && x > -1 && x < width)
                    sum += in[y * width * channels + x * channels + channel], count++;
        out[row * width * channels + col * channels + channel] = sum / count;
    }
}
