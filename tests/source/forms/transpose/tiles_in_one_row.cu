// says: grid (ceil(height/block.y)*ceil(width/block.x))
// mistake: s/out\[x \* height + y\] = in\[y \* width + x\]/out[y * width + x] = in[x * height + y]/ => Not checked: `width` and `height` are used as the sides of the output
__global__ void transpose(const float *in, float *out, int width, int height) {
    const int across = (width + blockDim.x - 1) / blockDim.x;
    const int x = blockIdx.x % across * blockDim.x + threadIdx.x, y = blockIdx.x / across * blockDim.y + threadIdx.y;
    if (x < width && y < height)
        out[x * height + y] = in[y * width + x];
}
