// Rounds the number of tiles down.
#define TILE 32

__global__ void multiply(const float *a, const float *b, float *c, int m, int n, int k) {
    __shared__ float a_tile[TILE][TILE];
    __shared__ float b_tile[TILE][TILE];
    const int tx = threadIdx.x, ty = threadIdx.y;
    const int col = blockIdx.x * TILE + tx;
    const int row = blockIdx.y * TILE + ty;
    float sum = 0;
    for (int t = 0; t < k / TILE; t++) {
        a_tile[ty][tx] = row < m && t * TILE + tx < k ? a[row * k + t * TILE + tx] : 0;
        b_tile[ty][tx] = col < n && t * TILE + ty < k ? b[(t * TILE + ty) * n + col] : 0;
        __syncthreads();
        for (int i = 0; i < TILE; i++)
            sum += a_tile[ty][i] * b_tile[i][tx];
        __syncthreads();
    }
    if (row < m && col < n)
        c[row * n + col] = sum;
}
