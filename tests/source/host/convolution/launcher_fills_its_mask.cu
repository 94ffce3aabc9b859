// says: suits a radius of 2
__constant__ float mask[5];
__global__ void convolve(const float *in, float *out, int n, int mask_width) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int j = 0, at = i - mask_width / 2; j < mask_width; j++, at++) sum += at >= 0 && at < n ? in[at] * mask[j] : 0;
    if (i < n) out[i] = sum;
}
void convolution(const float *in, const float *h_mask, float *out, int n, int mask_width) {
    cudaMemcpyToSymbol(mask, h_mask, mask_width * sizeof(float));
    convolve<<<n / 256 + 1, 256>>>(in, out, n, mask_width);
}
