// The last pass of `split`: the loops of FP32 `tuned` make each tile again in which a result is in doubt.
#pragma once

#include "kernels/matmul/hopper.cuh"
#include "kernels/matmul/prefetch.cuh"
#include "kernels/matmul/tensor/hopper.cuh"

namespace {
namespace redo {

namespace narrow = matmul::portable;
namespace wide = matmul::hopper;

constexpr int SIDE = 128; // of a tile of `split`
static_assert(narrow::side == SIDE && wide::rows == SIDE && wide::cols == 2 * SIDE);

// For the upper or lower half of a tile, which one warpgroup makes: whether each of its warps doubts a
// result.
union Doubt {
    uint8_t of_warp[4];
    uint32_t any;
};

// The tiles of a loop that makes `Across` of split's tiles at a time. The blocks take them in turn.
template <int Across>
struct Tiles {
    Matrix<Doubt> doubts;

    __host__ __device__ unsigned in_a_row() const {
        return static_cast<unsigned>((doubts.cols + Across - 1) / Across);
    }
    __host__ __device__ unsigned count() const {
        return static_cast<unsigned>(doubts.rows / 2) * in_a_row();
    }

    __device__ bool is_doubtful(unsigned tile) const {
        const unsigned row = tile / in_a_row() * 2, col = tile % in_a_row() * Across;
        uint32_t any = 0;
        for (int i = 0; i < Across; i++)
            any |= doubts.or_zero(row, col + i).any | doubts.or_zero(row + 1, col + i).any;
        return any != 0;
    }

    // Most often a block has nothing to do, which all its threads together find out soonest.
    __device__ bool block_has_doubts() const {
        bool any = false;
        for (unsigned tile = blockIdx.x + threadIdx.x * gridDim.x; tile < count();
             tile += blockDim.x * gridDim.x)
            any |= is_doubtful(tile);
        return __syncthreads_or(any);
    }

    template <typename Visit>
    __device__ void for_each_doubtful(Visit visit) const {
        for (unsigned tile = blockIdx.x; tile < count(); tile += gridDim.x)
            if (is_doubtful(tile))
                visit(matmul::Corner{static_cast<int>(tile / in_a_row() * SIDE),
                                     static_cast<int>(tile % in_a_row() * SIDE * Across)});
    }
};

__global__ void __launch_bounds__(narrow::threads, narrow::blocks_per_sm)
    redo_narrow_tiles([[maybe_unused]] matmul::Operands o, [[maybe_unused]] Tiles<1> tiles) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
    __shared__ narrow::Slice buffers[2];
    wait_for_previous_kernel();
    if (!tiles.block_has_doubts())
        return;
    tiles.for_each_doubtful([&](matmul::Corner corner) {
        narrow::Patch patch;
        narrow::add_slices(patch, narrow::Loader<narrow::threads>(o, corner, 0, o.k), buffers);
        __syncthreads(); // before the next tile reuses the buffers
        patch.store(window_on_c(o, corner));
    });
#endif
}

__global__ void __launch_bounds__(wide::threads, 1)
    redo_wide_tiles([[maybe_unused]] matmul::Operands o,
                    [[maybe_unused]] const __grid_constant__ wide::BMap b, [[maybe_unused]] Tiles<2> tiles) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
    wait_for_previous_kernel();
    if (!tiles.block_has_doubts())
        return;
    const int steps = static_cast<int>(o.k + wide::stage_depth - 1) / wide::stage_depth;
    const auto for_each_piece = [&](auto work) {
        tiles.for_each_doubtful([&](matmul::Corner corner) { work({corner, 0, steps}); });
    };
    wide::run<true>(o, b, for_each_piece,
                    [&](const matmul::Piece &piece) { return window_on_c(o, piece.corner); });
#endif
}

// The wide loop is the faster, above all on unaligned rows, unless it has too few tiles to occupy the GPU.
inline bool enqueue(const PbLaunch *launch, PbMessage *why, const Matrix<Doubt> &doubts) {
    const matmul::Operands o = matmul::operands_of(launch);
    const int64_t sms = launch->target->multiprocessors;
    if (const Tiles<1> tiles = {doubts}; tiles.count() <= sms)
        return launch_grid(launch, why, redo_narrow_tiles, {tiles.count(), narrow::threads, 0, Start::early},
                           o, tiles);
    wide::BMap b;
    return describe_b(&b, o, why) &&
           launch_grid(launch, why, redo_wide_tiles, {sms, wide::threads, wide::shared_bytes, Start::early},
                       o, b, Tiles<2>{doubts});
}

} // namespace redo
} // namespace
