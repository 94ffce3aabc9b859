// says: square sizes only (width = height, width a multiple of 16
__global__ void transpose(float *out, const float *in) {
    const int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y, width = gridDim.x * 16;
    out[x * width + y] = in[y * width + x];
}
