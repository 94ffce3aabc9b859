// says: stride=1, out_w=the output's width, out_h=the output's height
// mistake: s/out\[y \* out_w/out[y * out_h/ => a race|elements are|past the end
__global__ void convolve(const float *in, const float *filter, float *out, int width, int height, int k, int stride, int out_w, int out_h) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= out_w || y >= out_h) return;
    float sum = 0;
    for (int i = 0; i < k; i++)
        for (int j = 0; j < k && y * stride + i < height; j++) sum += filter[i * k + j] * in[(y * stride + i) * width + x * stride + j];
    out[y * out_w + x] = sum;
}
