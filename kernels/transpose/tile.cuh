// The transpose through a square tile of shared memory. Three rungs are this kernel with other constants.
#pragma once

#include "kernels/kernel.cuh"
#include "kernels/transpose/transpose.h"

namespace {

// A block of 32 x `warps` threads moves `side` x `side` elements. A warp always touches 32 neighbouring
// elements of global memory: it fills a row of the tile, and later empties a column.
template <int side, int padding, int warps>
__global__ void __launch_bounds__(32 * warps)
    transpose_tile(const float *__restrict__ in, float *__restrict__ out, int64_t width, int64_t height) {
    __shared__ float tile[side][side + padding];
    const int64_t left = int64_t{blockIdx.x} * side;
    const int64_t top = int64_t{blockIdx.y} * side;
    const int lane = static_cast<int>(threadIdx.x);
    const int warp = static_cast<int>(threadIdx.y);
#pragma unroll
    for (int i = 0; i < side; i += warps)
#pragma unroll
        for (int j = 0; j < side; j += 32) {
            const int y = i + warp;
            const int x = j + lane;
            tile[y][x] = top + y < height && left + x < width ? in[(top + y) * width + left + x] : 0;
        }
    __syncthreads();
#pragma unroll
    for (int i = 0; i < side; i += warps)
#pragma unroll
        for (int j = 0; j < side; j += 32) {
            const int x = i + warp;
            const int y = j + lane;
            if (top + y < height && left + x < width)
                out[(left + x) * height + top + y] = tile[y][x];
        }
}

template <int side, int padding, int warps>
struct TileRung {
    static bool plan(const PbProblem *problem, PbDim3, const PbTarget *, PbGeometry *geometry, PbMessage *) {
        geometry->block = {32, warps, 1};
        geometry->grid = {pb_ceil_div(problem->size[TRANSPOSE_WIDTH], side),
                          pb_ceil_div(problem->size[TRANSPOSE_HEIGHT], side), 1};
        geometry->tile[TRANSPOSE_WIDTH] = geometry->tile[TRANSPOSE_HEIGHT] = side;
        geometry->function = pb_function(transpose_tile<side, padding, warps>);
        return true;
    }

    static bool enqueue(const PbLaunch *launch, PbMessage *why) {
        const int64_t *size = launch->problem->size;
        return pb_launch(
            launch, why, transpose_tile<side, padding, warps>, pb_buffer<const float>(launch, TRANSPOSE_IN),
            pb_buffer<float>(launch, TRANSPOSE_OUT), size[TRANSPOSE_WIDTH], size[TRANSPOSE_HEIGHT]);
    }
};

} // namespace
