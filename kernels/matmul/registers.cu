// Register tiling: a thread makes 8 x 8 elements of C, and keeps their sums in registers.
//
// For one value of k it reads 8 values of A and 8 of B from shared memory, and multiplies each by each:
// 16 reads for 64 multiply-adds, where the tiled kernel needs 128. The block's tile grows to 128 x 128, which
// also cuts the traffic to global memory by four.
#include "kernels/matmul/operands.cuh"

namespace {

constexpr int side = 128, depth = 16; // of the block's tile
constexpr int patch = 8;              // a thread has patch x patch sums...
constexpr int stride = side / patch; // ...this far apart, so that neighbouring threads use neighbouring banks
constexpr int threads = stride * stride;

// Copies the tile whose corner is (top, left) out of a height x width matrix, with zeros past its edges.
template <int Rows, int Cols>
__device__ void copy_tile(float (&tile)[Rows][Cols], const float *matrix, int64_t height, int64_t width,
                          int64_t top, int64_t left) {
    const unsigned x = threadIdx.x % Cols;
#pragma unroll
    for (unsigned pass = 0; pass < Rows * Cols / threads; pass++) {
        const unsigned y = pass * (threads / Cols) + threadIdx.x / Cols;
        tile[y][x] = top + y < height && left + x < width ? matrix[(top + y) * width + left + x] : 0;
    }
}

__global__ void __launch_bounds__(threads)
    matmul_registers(const float *a, const float *b, float *c, int64_t m, int64_t n, int64_t k) {
    __shared__ float a_tile[side][depth];
    __shared__ float b_tile[depth][side];
    const matmul::Corner corner = matmul::corner_of(blockIdx.x, side, side, n);
    const unsigned x = threadIdx.x % stride, y = threadIdx.x / stride;

    float sum[patch][patch] = {}; // stays in registers only because every loop over it is unrolled
    for (int64_t first = 0; first < k; first += depth) {
        copy_tile(a_tile, a, m, k, corner.row, first);
        copy_tile(b_tile, b, k, n, first, corner.col);
        __syncthreads();
#pragma unroll
        for (int l = 0; l < depth; l++)
#pragma unroll
            for (int i = 0; i < patch; i++)
#pragma unroll
                for (int j = 0; j < patch; j++)
                    sum[i][j] += a_tile[y + i * stride][l] * b_tile[l][x + j * stride];
        __syncthreads();
    }

#pragma unroll
    for (int i = 0; i < patch; i++)
#pragma unroll
        for (int j = 0; j < patch; j++) {
            const int64_t row = corner.row + (y + i * stride), col = corner.col + (x + j * stride);
            if (row < m && col < n)
                c[row * n + col] = sum[i][j];
        }
}

bool plan(const PbProblem *problem, PbDim3, const PbTarget *, PbGeometry *geometry, PbMessage *) {
    matmul::cover_with_tiles(problem, side, depth, threads, geometry);
    geometry->function = pb_function(matmul_registers);
    return true;
}

} // namespace

PB_KERNEL(matmul_registers, plan, matmul::enqueue_plain<matmul_registers>);
