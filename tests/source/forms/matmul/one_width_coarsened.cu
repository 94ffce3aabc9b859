// says: square sizes only
// says: grid (ceil(n/32), ceil(m/16))
// mistake: s/d_M\[row \* Width + k\]/d_M[k * Width + row]/ => A transposed times B
// mistake: s/TILE_WIDTH \* COARSE + tx/TILE_WIDTH + tx/
#define TILE_WIDTH 16
const int COARSE = 2;

__global__ void MatrixMulKernel(float *d_M, float *d_N, float *d_P, int Width) {
    __shared__ float Ms[TILE_WIDTH][TILE_WIDTH], Ns[TILE_WIDTH][TILE_WIDTH];
    const int tx = threadIdx.x, ty = threadIdx.y;
    const int row = blockIdx.y * TILE_WIDTH + ty, first = blockIdx.x * TILE_WIDTH * COARSE + tx;
    float sum[COARSE] = {};
    for (int phase = 0; phase < ceil(Width / (float)TILE_WIDTH); phase++) {
        const int k = phase * TILE_WIDTH + tx, j = phase * TILE_WIDTH + ty;
        Ms[ty][tx] = row < Width && k < Width ? d_M[row * Width + k] : 0;
        for (int c = 0; c < COARSE; c++) {
            const int col = first + c * TILE_WIDTH;
            Ns[ty][tx] = j < Width && col < Width ? d_N[j * Width + col] : 0;
            __syncthreads();
#pragma unroll
            for (int i = 0; i < TILE_WIDTH; i++)
                sum[c] += Ms[ty][i] * Ns[i][tx];
            __syncthreads();
        }
    }
    for (int c = 0; c < COARSE; c++)
        if (row < Width && first + c * TILE_WIDTH < Width)
            d_P[row * Width + first + c * TILE_WIDTH] = sum[c];
}
