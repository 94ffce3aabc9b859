// Adds care for the stores, which cost memory more than loads do when they are scattered or partial.
//
// Consecutive blocks go down the input, and so along the output: memory is written in long runs.
//
// When the output's rows do not start on a 32-byte sector, a square tile ends in the middle of one, and two
// blocks each write a part of it, at different times. So the tile is given a ragged edge: each column is
// moved up by 0 to 7 elements, to where its sector starts, and the block loads a few more rows to allow that.
#include "kernels/kernel.cuh"
#include "kernels/transpose/transpose.h"

namespace {

constexpr int side = 64;
constexpr int warps = 16;
constexpr int sector = 8; // elements

// A tile with `margin` more rows above it: a sector's worth if its edge is ragged, and otherwise none.
template <int margin>
using Tile = float[margin + side][side + 1];

// The part of a tile that lies inside the matrix.
struct Window {
    int first_row, end_row, end_col;

    __device__ bool holds(int row, int col) const {
        return row >= first_row && row < end_row && col < end_col;
    }
};

__device__ int at_most(int64_t value, int limit) {
    return value < limit ? static_cast<int>(value) : limit;
}

template <int margin>
__device__ void fill_tile(Tile<margin> &tile, const float *corner, int64_t width, Window window) {
    constexpr int rounds = (margin + side + warps - 1) / warps;
    const int lane = static_cast<int>(threadIdx.x);
    const int warp = static_cast<int>(threadIdx.y);
    const auto has_row = [&](int round) { return round < side / warps || warp < margin; };
    float values[rounds][side / 32];
    const float *row = corner + warp * width + lane;
#pragma unroll
    for (int i = 0; i < rounds; i++, row += warps * width)
#pragma unroll
        for (int j = 0; j < side / 32; j++)
            values[i][j] =
                has_row(i) && window.holds(warps * i + warp, 32 * j + lane) ? __ldg(row + 32 * j) : 0;
#pragma unroll
    for (int i = 0; i < rounds; i++)
#pragma unroll
        for (int j = 0; j < side / 32; j++)
            if (has_row(i))
                tile[warps * i + warp][32 * j + lane] = values[i][j];
}

template <int margin>
__device__ void empty_tile(const Tile<margin> &tile, float *corner, int64_t height, Window window) {
    static_assert(warps % sector == 0, "all the rows that a warp stores start at one place in a sector");
    const int warp = static_cast<int>(threadIdx.y);
    float *row = corner + warp * height;
    const auto into_sector = static_cast<int>(reinterpret_cast<uintptr_t>(row) / sizeof(float) % sector);
    const int first = (margin > 0 ? margin - into_sector : 0) + static_cast<int>(threadIdx.x);
#pragma unroll
    for (int i = 0; i < side; i += warps, row += warps * height)
#pragma unroll
        for (int j = 0; j < side; j += 32) {
            const float value = tile[first + j][i + warp];
            if (window.holds(first + j, i + warp))
                row[first + j] = value;
        }
}

template <int margin>
__global__ void __launch_bounds__(32 * warps)
    transpose_tuned(const float *in, float *out, int64_t width, int64_t height) {
    __shared__ Tile<margin> tile;
    const int64_t left = int64_t{blockIdx.z * gridDim.y + blockIdx.y} * side;
    const int64_t top = int64_t{blockIdx.x} * side - margin;
    const Window window = {top < 0 ? margin : 0, at_most(height - top, margin + side),
                           at_most(width - left, side)};
    fill_tile<margin>(tile, in + top * width + left, width, window);
    __syncthreads();
    empty_tile<margin>(tile, out + left * height + top, height, window);
}

auto choose_kernel(int64_t height, const float *out) {
    const bool ragged =
        height % sector != 0 || reinterpret_cast<uintptr_t>(out) % (sector * sizeof(float)) != 0;
    return ragged ? transpose_tuned<sector> : transpose_tuned<0>;
}

bool plan(const PbProblem *problem, PbDim3, const PbTarget *, PbGeometry *geometry, PbMessage *) {
    // Only `enqueue` sees the addresses, so the grid always allows for a ragged edge.
    const int64_t across = pb_ceil_div(problem->size[TRANSPOSE_WIDTH], side);
    const int64_t layers = pb_ceil_div(across, 65535); // the most that gridDim.y can be
    geometry->block = {32, warps, 1};
    geometry->grid = {pb_ceil_div(problem->size[TRANSPOSE_HEIGHT] + sector - 1, side),
                      pb_ceil_div(across, layers), layers};
    geometry->tile[TRANSPOSE_WIDTH] = geometry->tile[TRANSPOSE_HEIGHT] = side;
    geometry->function = pb_function(choose_kernel(problem->size[TRANSPOSE_HEIGHT], nullptr));
    return true;
}

bool enqueue(const PbLaunch *launch, PbMessage *why) {
    const int64_t *size = launch->problem->size;
    auto *out = pb_buffer<float>(launch, TRANSPOSE_OUT);
    return pb_launch(launch, why, choose_kernel(size[TRANSPOSE_HEIGHT], out),
                     pb_buffer<const float>(launch, TRANSPOSE_IN), out, size[TRANSPOSE_WIDTH],
                     size[TRANSPOSE_HEIGHT]);
}

} // namespace

PB_KERNEL(transpose_tuned, plan, enqueue);
