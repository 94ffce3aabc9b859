// says: count=width*height
// mistake: s/0.587f/0.71f/;s/0.299f/0.21f/;s/0.114f/0.07f/ => --param weights=0.21/0.71/0.07
#include "pixel.cuh"

__global__ void luminance(const Pixel *in, unsigned char *out, unsigned count) {
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        out[i] = weigh(in[i], 0.299f, 0.587f, 0.114f);
}
