// says: ceil(width*height*depth/block.x)
__global__ void step(double *next, const double *now, const double *weights, int width, int height, int depth) {
    const long p = blockIdx.x * (long)blockDim.x + threadIdx.x, plane = (long)width * height;
    if (p >= plane * depth)
        return;
    const int x = p % width, y = p / width % height, z = p / plane;
    if (x == 0 || y == 0 || z == 0 || x == width - 1 || y == height - 1 || z == depth - 1)
        next[p] = now[p];
    else
        next[p] = weights[0] * now[p] + weights[1] * (now[p - 1] + now[p + 1] + now[p - width] + now[p + width] +
                                                      now[p - plane] + now[p + plane]);
}
