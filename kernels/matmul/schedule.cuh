// Stream-k: how `tuned` keeps every SM busy to the end, however many tiles there are.
//
// The grid is as many blocks as the GPU holds at once. They take whole tiles for as long as there is one
// for each. The tiles left over are laid end to end, step by step along k, and cut into equal shares. Whoever
// has a tile's first step stores to C; a block that starts in the middle of a tile stores its partial sums to
// the workspace, and a second kernel adds those to C in a fixed order, so that results repeat exactly.
#pragma once

#include "kernels/matmul/patch.cuh"

namespace {
namespace matmul {

// Some steps along k of one tile.
struct Piece {
    Corner corner;
    int64_t first_step, steps;
};

template <int Rows, int Cols, int Depth>
struct Schedule {
    static constexpr int rows = Rows, cols = Cols, depth = Depth;

    int64_t blocks;
    int64_t steps; // of a whole tile
    int64_t whole_tiles, shared_tiles;
    int64_t share; // steps for each block, of the shared tiles

    static Schedule make(const PbProblem *problem, int64_t resident_blocks) {
        constexpr int64_t least_gain = 48 / Depth; // the second kernel takes about as long as so many steps
        const int64_t *size = problem->size;
        const int64_t tiles = pb_ceil_div(size[MATMUL_M], Rows) * pb_ceil_div(size[MATMUL_N], Cols);
        const int64_t steps = pb_ceil_div(size[MATMUL_K], Depth);
        const int64_t left_over = tiles % resident_blocks;
        const int64_t share = pb_ceil_div(left_over * steps, resident_blocks);
        if (left_over == 0 || steps - share < least_gain)
            return {tiles < resident_blocks ? tiles : resident_blocks, steps, tiles, 0, 0};
        const int64_t blocks = tiles < resident_blocks ? pb_ceil_div(tiles * steps, share) : resident_blocks;
        return {blocks, steps, tiles - left_over, left_over, share};
    }

    int64_t workspace_bytes() const {
        return shared_tiles > 0 ? blocks * Rows * Cols * int64_t{sizeof(float)} : 0;
    }

    // Calls `work` with each piece of the calling block. A cursor counts steps from the first tile's first.
    template <typename Work>
    __device__ void for_each_piece(int64_t n, Work work) const {
        const int64_t shared_from = whole_tiles * steps, all = shared_from + shared_tiles * steps;
        const int64_t share_from = shared_from + blockIdx.x * share;
        const int64_t share_to = share_from + share < all ? share_from + share : all;
        int64_t cursor = blockIdx.x < whole_tiles ? blockIdx.x * steps : share_from;
        while (cursor < share_to) {
            const int64_t tile = cursor / steps, first = cursor - tile * steps;
            const int64_t count = share_to - cursor < steps - first ? share_to - cursor : steps - first;
            work(Piece{corner_of(tile, Rows, Cols, n), first, count});
            if (tile >= whole_tiles)
                cursor += count;
            else
                cursor = tile + blocks < whole_tiles ? (tile + blocks) * steps : share_from;
        }
    }

    // Where a piece's sums go. A share is shorter than a tile, so only its first piece can start midway.
    __device__ static Window<float> destination(const Operands &o, float *partials, const Piece &piece) {
        const Window<float> tile = window_on_c(o, piece.corner);
        if (piece.first_step == 0)
            return tile;
        return {partials + int64_t{blockIdx.x} * Rows * Cols, Cols, tile.rows, Cols};
    }
};

constexpr int gather_threads = 256;

// Block (x, y) adds the partial sums of shared tile y to C, four neighbours a thread.
template <typename Schedule>
__global__ void __launch_bounds__(gather_threads)
    matmul_gather(Operands o, Schedule s, const float *partials) {
    const unsigned offset = 4 * (blockIdx.x * gather_threads + threadIdx.x);
    const Corner corner = corner_of(s.whole_tiles + blockIdx.y, s.rows, s.cols, o.n);
    const Window<float> out = window_on_c(o, corner).from(offset / s.cols, offset % s.cols);
    // The blocks whose shares start inside this tile, after its first step.
    const int64_t first = blockIdx.y * s.steps / s.share + 1,
                  last = ((blockIdx.y + 1) * s.steps - 1) / s.share;
    if (out.rows <= 0 || out.cols <= 0)
        return;

    const bool whole = rows_aligned(out.data, out.pitch) && out.cols >= 4;
    float4 sum =
        whole ? *reinterpret_cast<const float4 *>(out.data) : load_some(out.data, up_to(4, out.cols));
    for (int64_t block = first; block <= last; block++) {
        const float4 part = *reinterpret_cast<const float4 *>(partials + block * s.rows * s.cols + offset);
        sum = make_float4(sum.x + part.x, sum.y + part.y, sum.z + part.z, sum.w + part.w);
    }
    if (whole) {
        *reinterpret_cast<float4 *>(out.data) = sum;
        return;
    }
    const float sums[] = {sum.x, sum.y, sum.z, sum.w};
#pragma unroll
    for (int col = 0; col < 4; col++)
        if (col < out.cols)
            out.data[col] = sums[col];
}

template <typename Schedule>
void describe(const Schedule &schedule, int threads, PbGeometry *geometry) {
    geometry->grid = {schedule.blocks, 1, 1};
    geometry->block = {threads, 1, 1};
    geometry->workspace_bytes = schedule.workspace_bytes();
    geometry->tile[MATMUL_M] = Schedule::rows;
    geometry->tile[MATMUL_N] = Schedule::cols;
    geometry->tile[MATMUL_K] = Schedule::depth;
}

template <typename Schedule>
bool enqueue_gather(const PbLaunch *launch, const Schedule &schedule, PbMessage *why) {
    const dim3 grid =
        pb_dim3({Schedule::rows * Schedule::cols / (4 * gather_threads), schedule.shared_tiles, 1});
    return schedule.shared_tiles == 0 ||
           pb_launch_grid(launch, why, matmul_gather<Schedule>, grid, dim3(gather_threads), 0,
                          operands_of(launch), schedule, static_cast<const float *>(launch->workspace));
}

} // namespace matmul
} // namespace
