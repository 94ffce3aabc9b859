// says: out_width=width - 2 * radius
// mistake: s/i < out_width/i <= out_width/
__global__ void convolve(const float *in, const float *mask, float *out, int mask_width, int out_width) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < out_width) {
        float sum = 0;
        for (int k = 0; k < mask_width; k++) sum += in[i + k] * mask[k];
        out[i] = sum;
    }
}
