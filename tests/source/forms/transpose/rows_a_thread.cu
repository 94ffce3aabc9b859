// says: block 32x8x1 only
// mistake: s/x < rows && y + j < cols/x < cols \&\& y + j < rows/
enum { TILE = 32, STEP = 8 };

__global__ void copyTile(float *to, const float *from, int rows, int cols) {
    to[threadIdx.x] = from[threadIdx.x];
}

__global__ void transposeTile(float *to, const float *from, int rows, int cols) {
    __shared__ float tile[TILE][TILE + 1];
    int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
    for (int j = 0; j < TILE; j += STEP)
        if (x < cols && y + j < rows)
            tile[threadIdx.y + j][threadIdx.x] = from[(y + j) * cols + x];
    __syncthreads();
    x = blockIdx.y * TILE + threadIdx.x;
    y = blockIdx.x * TILE + threadIdx.y;
    for (int j = 0; j < TILE; j += STEP)
        if (x < rows && y + j < cols)
            to[(y + j) * rows + x] = tile[threadIdx.x][threadIdx.y + j];
}
