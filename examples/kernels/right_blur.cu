// my_blur.cu with its mistake mended: row 0 is inside the picture too.
#include <cstdio>
#include <vector>

#define BLUR_SIZE 1

__global__ void blurKernel(unsigned char *out, const unsigned char *in, int w, int h) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (col < w && row < h) {
        int sum = 0, pixels = 0;
        for (int dy = -BLUR_SIZE; dy <= BLUR_SIZE; dy++)
            for (int dx = -BLUR_SIZE; dx <= BLUR_SIZE; dx++) {
                int y = row + dy, x = col + dx;
                if (y >= 0 && y < h && x >= 0 && x < w) {
                    sum += in[y * w + x];
                    pixels++;
                }
            }
        out[row * w + col] = sum / pixels;
    }
}

int main() {
    const int width = 76, height = 62;
    std::vector<unsigned char> picture(width * height, 200);
    unsigned char *in, *out;
    cudaMalloc(&in, picture.size());
    cudaMalloc(&out, picture.size());
    cudaMemcpy(in, picture.data(), picture.size(), cudaMemcpyHostToDevice);

    dim3 block(16, 16);
    dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
    blurKernel<<<grid, block>>>(out, in, width, height);

    cudaMemcpy(picture.data(), out, picture.size(), cudaMemcpyDeviceToHost);
    std::printf("a gray picture stays gray: %s\n", picture[0] == 200 ? "yes" : "no");
    cudaFree(in);
    cudaFree(out);
}
