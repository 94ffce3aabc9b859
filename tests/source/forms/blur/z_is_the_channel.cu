// says: block 16x16x3 only
// says: k=radius
// mistake: s/\* 3 + c\];/* 3];/
// mistake: s/v <= min(y + k/v <= min(y + 1/
__global__ void mean_filter(unsigned char *out, unsigned char *in, int w, int h, int k) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    const int c = threadIdx.z;
    if (x < w && y < h) {
        int sum = 0, count = 0;
        for (int v = max(y - k, 0); v <= min(y + k, h - 1); v++)
            for (int u = max(x - k, 0); u <= min(x + k, w - 1); u++, count++)
                sum += in[(v * w + u) * 3 + c];
        out[(y * w + x) * 3 + c] = sum / count;
    }
}
