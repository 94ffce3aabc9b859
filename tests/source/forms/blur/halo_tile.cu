// says: block 16x16x1 only
// says: ceil(width/12)
// mistake: /__syncthreads/d
#define RADIUS 2
#define IN_TILE 16
#define OUT_TILE (IN_TILE - 2 * RADIUS)

__global__ void blurTiled(const unsigned char *in, unsigned char *out, int w, int h) {
    __shared__ int tile[IN_TILE][IN_TILE];
    const int tx = threadIdx.x, ty = threadIdx.y;
    const int x = blockIdx.x * OUT_TILE + tx - RADIUS, y = blockIdx.y * OUT_TILE + ty - RADIUS;
    tile[ty][tx] = x >= 0 && x < w && y >= 0 && y < h ? in[y * w + x] : -1;
    __syncthreads();
    if (tx < RADIUS || tx >= IN_TILE - RADIUS || ty < RADIUS || ty >= IN_TILE - RADIUS || x >= w || y >= h)
        return;
    int sum = 0, count = 0;
    for (int dy = -RADIUS; dy <= RADIUS; dy++)
        for (int dx = -RADIUS; dx <= RADIUS; dx++)
            if (tile[ty + dy][tx + dx] >= 0)
                sum += tile[ty + dy][tx + dx], count++;
    out[y * w + x] = sum / count;
}
