// says: #ifdef WITH_GPU
// says: radius=2
#ifdef WITH_GPU
namespace app::cuda {
__device__ int reach = 2;

__global__ void smooth(const unsigned char *in, unsigned char *out, int w, int h, int blk) {
    const int x = blockIdx.x * blk + threadIdx.x % blk, y = blockIdx.y * blk + threadIdx.x / blk;
    int sum = 0, count = 0;
    for (int v = max(y - reach, 0); v <= min(y + reach, h - 1); v++)
        for (int u = max(x - reach, 0); u <= min(x + reach, w - 1); u++, count++)
            sum += in[v * w + u];
    if (x < w && y < h)
        out[y * w + x] = sum / count;
}

void launch(const unsigned char *in, unsigned char *out, int w, int h, int blk) {
    smooth<<<dim3((w + blk - 1) / blk, (h + blk - 1) / blk), blk * blk>>>(in, out, w, h, blk);
}
} // namespace app::cuda
#endif
