// says: The kernel histogram_of_colours was not judged
struct Pixel {
    unsigned char red, green, blue;
};

__global__ void histogram_of_colours(const Pixel *pixels, int *counts, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(&counts[pixels[i].red / 64 * 16 + pixels[i].green / 64 * 4 + pixels[i].blue / 64], 1);
}

__global__ void histogram(const unsigned char *values, int *counts, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(&counts[values[i]], 1);
}
