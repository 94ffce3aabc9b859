// What the two kinds of warp in `fused` share: the tile, its shared memory, and the barriers between them.
#pragma once

#include "kernels/blur/pairs.cuh"

#ifdef __CUDACC__
#include "kernels/ptx.cuh"
#endif

namespace {

constexpr int RUN = 48;          // bytes of a row that a lane slides along: whole pixels, and whole uint4
constexpr int SPAN = WARP * RUN; // bytes across a tile at most, its halo included
constexpr int STRIPE = 8;        // bytes of a row that a column thread sums
constexpr int STRIPES = SPAN / STRIPE;
constexpr int GROUP_ROWS = 4; // handed over at a time, each to a warp of its own
constexpr int GROUPS = 3;     // of row warps, which take turns
constexpr int ROW_WARPS = GROUPS * GROUP_ROWS;
constexpr int THREADS = ROW_WARPS * WARP + STRIPES;

using Stripe = Words<STRIPE / 4>;

// The column sums of one row, a stripe to a slot. Even and odd stripes lie in separate halves, which spreads
// over all banks both the writers, whose stripes are adjacent, and the readers, who are six stripes apart.
// Before stripe 0 come a run's worth of zeros, for windows that begin left of the tile.
struct SumRow {
    static constexpr int ZERO_STRIPES = 8;
    static constexpr int HALF = (ZERO_STRIPES + STRIPES) / 2;
    uint4 slot[2 * HALF];

    __device__ uint4 *stripe(int index) {
        return slot + (index & 1) * HALF + ((index + ZERO_STRIPES) >> 1);
    }
};

// How the image is cut up. Horizontal measures are in bytes.
struct Tiling {
    int columns, rows; // that a block writes
    int halo;          // on each side: radius * channels, rounded up to 16
    int side_runs;     // the most runs of a row that can be near a side of the image

    __host__ __device__ int stripes() const {
        return (columns + 2 * halo) / STRIPE;
    }
};

// A block's part of the image. It visits row y + step * direction at each step.
struct Tile {
    int x, columns, y, rows, direction;
};

// Tiles walk up and down alternately. Two that meet then read the rows that they share at the same time,
// and memory delivers those once.
__device__ inline Tile tile_of_block(const BlurImage &image, const Tiling &tiling) {
    const int x = static_cast<int>(blockIdx.x) * tiling.columns;
    const int top = static_cast<int>(blockIdx.y) * tiling.rows;
    const int rows = min(tiling.rows, image.height - top);
    const bool down = blockIdx.y % 2 == 1;
    return {x, min(tiling.columns, image.width * image.channels - x), down ? top : top + rows - 1, rows,
            down ? 1 : -1};
}

struct SharedMemory {
    uint64_t *barriers;  // two for each group
    SumRow *rows;        // one for each row warp
    float4 *reciprocals; // RUN of them for each run that is near a side of the image
    Stripe *history;     // the last 2 * radius rows of the input, then a slot for each idle thread

    __device__ explicit SharedMemory(const Tiling &tiling)
        : barriers(pb_dynamic_shared<uint64_t>()), rows(reinterpret_cast<SumRow *>(barriers + 2 * GROUPS)),
          reciprocals(reinterpret_cast<float4 *>(rows + ROW_WARPS)),
          history(reinterpret_cast<Stripe *>(reciprocals + tiling.side_runs * (RUN / 4))) {}

    static int64_t bytes(const Tiling &tiling, int64_t radius) {
        return 2 * GROUPS * int64_t{sizeof(uint64_t)} + ROW_WARPS * int64_t{sizeof(SumRow)} +
               tiling.side_runs * RUN * int64_t{sizeof(float)} +
               ((2 * radius - 1) * tiling.stripes() + STRIPES) * STRIPE;
    }
};

// A group's rows pass back and forth between the column warps and that group. One side announces each state,
// and the other awaits it. Nobody else takes part, so the groups drift apart, and one computes while another
// waits for shared memory.
enum class Rows { EMPTY = 0, FULL = GROUPS };

#if defined(__CUDACC__) && __CUDA_ARCH__ >= 900

__device__ inline ptx::Barrier *barrier_for(const SharedMemory &shared, Rows state, int group) {
    return reinterpret_cast<ptx::Barrier *>(shared.barriers) + static_cast<int>(state) + group;
}

__device__ inline void prepare_barriers(const SharedMemory &shared) {
    for (int group = 0; threadIdx.x == 0 && group < GROUPS; group++) {
        ptx::barrier_init(barrier_for(shared, Rows::EMPTY, group), GROUP_ROWS * WARP);
        ptx::barrier_init(barrier_for(shared, Rows::FULL, group), STRIPES);
    }
}

// Every thread arrives, and not one for its warp, so that racecheck can follow the handover.
__device__ inline void announce(const SharedMemory &shared, Rows state, int group) {

    ptx::barrier_arrive(barrier_for(shared, state, group));
}

__device__ inline void await(const SharedMemory &shared, Rows state, int group, int turn) {
    ptx::barrier_wait(barrier_for(shared, state, group), turn & 1);
}

#else // both sides meet at a numbered barrier

__device__ inline void prepare_barriers(const SharedMemory &) {}

__device__ inline void announce(const SharedMemory &, Rows state, int group) {
    __barrier_sync_count(1 + static_cast<int>(state) + group, STRIPES + GROUP_ROWS * WARP);
}

__device__ inline void await(const SharedMemory &shared, Rows state, int group, int) {
    announce(shared, state, group);
}

#endif

} // namespace
