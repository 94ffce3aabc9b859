// says: width=a factor of n
// mistake: /cudaMemset/d => starts at zero
#include "picture_reader.h"
__global__ void histogram(const unsigned char *image, unsigned *bins, int width, int height) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < width * height) atomicAdd(&bins[image[i]], 1);
}
int main() {
    Picture picture = read_to_device("cat.pgm");
    unsigned *bins;
    cudaMalloc((void **)&bins, 1024);
    cudaMemset(bins, 0, 1024);
    histogram<<<picture.size / 256 + 1, 256>>>(picture.pixels, bins, picture.width, picture.height);
}
