// The row warps of `fused`. Each turns one row of column sums into a row of the output.
//
// A patch's sum differs from that of the pixel before it by one column entering and one leaving. Every lane
// accumulates those differences along its run, starting from zero, and then adds what the lanes to its left
// came to. Lane 0 begins two halos left of the tile's output, where the window is still empty.
#pragma once

#include "kernels/blur/divide.cuh"
#include "kernels/blur/fused_tile.cuh"

namespace {

// A lane's way into a SumRow: the stripe that holds a given column, and the one after.
struct Cursor {
    const uint4 *stripe[2];

    __device__ Cursor(SumRow &row, int column) {
        const int first = max(column >> 3, -SumRow::ZERO_STRIPES);
        stripe[0] = row.stripe(first);
        stripe[1] = row.stripe(first + 1);
    }

    // The pairs of a run that begins SKIP columns into its first stripe.
    template <int SKIP>
    __device__ void read(unsigned (&pairs)[(RUN + STRIPE) / 2]) const {
#pragma unroll
        for (int i = 0; i * STRIPE < SKIP + RUN; i++) {
            const uint4 four = stripe[i % 2][i / 2];
            pairs[4 * i] = four.x;
            pairs[4 * i + 1] = four.y;
            pairs[4 * i + 2] = four.z;
            pairs[4 * i + 3] = four.w;
        }
    }
};

// A run is summed in independent chains, so that instructions overlap: one a channel, or three thirds.
template <int CHANNELS>
constexpr int CHAINS = CHANNELS == 1 ? 3 : CHANNELS;

template <int CHANNELS>
__device__ constexpr int chain_of(int i) {
    return CHANNELS == 1 ? i / (RUN / 3) : i % CHANNELS;
}

// PHASE is the radius modulo STRIPE, which decides the register that each column arrives in.
template <int CHANNELS, int PHASE>
__device__ inline void sum_differences(const Cursor &entering, const Cursor &leaving, unsigned (&sums)[RUN]) {
    constexpr int SKIP_IN = PHASE * CHANNELS & (STRIPE - 1);
    constexpr int SKIP_OUT = -(PHASE + 1) * CHANNELS & (STRIPE - 1);
    unsigned in[(RUN + STRIPE) / 2];
    unsigned out[(RUN + STRIPE) / 2];
    entering.read<SKIP_IN>(in);
    leaving.read<SKIP_OUT>(out);
    unsigned chains[CHAINS<CHANNELS>] = {};
#pragma unroll
    for (int i = 0; i < RUN; i++) {
        unsigned &chain = chains[chain_of<CHANNELS>(i)];
        chain = add_column(add_column(chain, 1, in, SKIP_IN + i), -1, out, SKIP_OUT + i);
        sums[i] = chain;
    }
}

template <int CHANNELS>
__device__ inline void sum_differences(unsigned radius, const Cursor &entering, const Cursor &leaving,
                                       unsigned (&sums)[RUN]) {
    switch (radius % (CHANNELS == 4 ? 2 : STRIPE)) {
    case 0:
        return sum_differences<CHANNELS, 0>(entering, leaving, sums);
    case 1:
        return sum_differences<CHANNELS, 1>(entering, leaving, sums);
    case 2:
        return sum_differences<CHANNELS, 2>(entering, leaving, sums);
    case 3:
        return sum_differences<CHANNELS, 3>(entering, leaving, sums);
    case 4:
        return sum_differences<CHANNELS, 4>(entering, leaving, sums);
    case 5:
        return sum_differences<CHANNELS, 5>(entering, leaving, sums);
    case 6:
        return sum_differences<CHANNELS, 6>(entering, leaving, sums);
    default:
        return sum_differences<CHANNELS, 7>(entering, leaving, sums);
    }
}

template <int CHANNELS>
__device__ inline void add_what_came_before(unsigned (&sums)[RUN]) {
    unsigned before[CHAINS<CHANNELS>];
    if constexpr (CHANNELS == 1) {
        const unsigned total = sums[RUN / 3 - 1] + sums[2 * RUN / 3 - 1] + sums[RUN - 1];
        before[0] = warp_scan(total) - total;
        before[1] = before[0] + sums[RUN / 3 - 1];
        before[2] = before[1] + sums[2 * RUN / 3 - 1];
    } else {
#pragma unroll
        for (int channel = 0; channel < CHANNELS; channel++) {
            const unsigned total = sums[RUN - CHANNELS + channel];
            before[channel] = warp_scan(total) - total;
        }
    }
#pragma unroll
    for (int i = 0; i < RUN; i++)
        sums[i] += before[chain_of<CHANNELS>(i)];
}

// The reciprocals of the patch widths along this lane's run, or null if they are all 2 * radius + 1.
// Each row warp works out four of them.
template <int CHANNELS>
__device__ inline const float4 *side_reciprocals(const BlurImage &image, const Tile &tile, int x,
                                                 float4 *table, int warp, int lane) {
    static_assert(4 * ROW_WARPS == RUN);
    const int pitch = image.width * CHANNELS;
    const int reach = image.radius * CHANNELS;
    const bool writes = x + RUN > tile.x && x < tile.x + tile.columns;
    const bool at_side = writes && (x < reach || x + RUN > pitch - reach);
    const unsigned lanes_at_side = __ballot_sync(all_lanes, at_side);
    if (!at_side)
        return nullptr;
    float4 *reciprocals = table + __popc(lanes_at_side & ((1U << lane) - 1)) * (RUN / 4);
    const auto of_column = [&](int i) {
        const int column = min(max(x + 4 * warp + i, 0), pitch - 1) / CHANNELS;
        return reciprocal_of(count_inside(column, image.radius, image.width));
    };
    reciprocals[warp] = make_float4(of_column(0), of_column(1), of_column(2), of_column(3));
    return reciprocals;
}

// Hopper's copy engine takes an aligned row out of shared memory without the trip through registers.
__device__ inline void store_aligned(const uint4 *staged, uint4 *output, int bytes, int lane) {
#if defined(__CUDACC__) && __CUDA_ARCH__ >= 900
    ptx::async_fence();
    __syncwarp();
    if (lane == 0) {
        asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;\n"
                     "cp.async.bulk.commit_group;" ::"l"(output),
                     "r"(ptx::shared_address(staged)), "r"(bytes)
                     : "memory");
        ptx::tma_store_wait<0>();
    }
    __syncwarp();
#else
#pragma unroll
    for (int turn = 0; turn < RUN / 16; turn++)
        if (16 * (lane + WARP * turn) < bytes)
            output[lane + WARP * turn] = staged[lane + WARP * turn];
#endif
}

// Runs are 48 bytes apart, so the means pass through shared memory to leave in whole lines.
__device__ inline void store_row(const uint4 *staged, uint8_t *output, int bytes, int lane) {
    if ((low_bits(output) | bytes) % 16 == 0)
        store_aligned(staged, reinterpret_cast<uint4 *>(output), bytes, lane);
    else
        store_unaligned<RUN / 16>(staged, output, bytes, lane);
}

template <int CHANNELS>
__device__ inline void sum_rows(const BlurImage &image, const Tiling &tiling, const Tile &tile,
                                const SharedMemory &shared, int warp, int lane) {
    const int radius = image.radius;
    const int group = static_cast<unsigned>(warp) / GROUP_ROWS;
    SumRow &row = shared.rows[warp];
    if (lane < SumRow::ZERO_STRIPES)
        *row.stripe(-1 - lane) = {};
    const int centre = lane * RUN - tiling.halo; // of the lane's first patch, among the column sums
    const float4 *of_columns = side_reciprocals<CHANNELS>(image, tile, tile.x - tiling.halo + centre,
                                                          shared.reciprocals, warp, lane);
    const Cursor entering(row, centre + radius * CHANNELS);
    const Cursor leaving(row, centre - (radius + 1) * CHANNELS);
    uint4 *staged = row.stripe(0); // overwrites the column sums, once all lanes have read them
    __barrier_sync(0);

    int patch_rows = 0;
    float reciprocal = 0;
    for (int step = warp, turn = 0; step - warp < tile.rows; step += ROW_WARPS, turn++) {
        announce(shared, Rows::EMPTY, group);
        const int y = tile.y + step * tile.direction;
        if (count_inside(y, radius, image.height) != patch_rows) {
            patch_rows = count_inside(y, radius, image.height);
            reciprocal = reciprocal_of(patch_rows * (of_columns ? 1 : 2 * radius + 1));
        }
        await(shared, Rows::FULL, group, turn);
        if (step >= tile.rows)
            return;
        unsigned sums[RUN];
        sum_differences<CHANNELS>(radius, entering, leaving, sums);
        add_what_came_before<CHANNELS>(sums);
        if (of_columns)
            divide_each(sums, of_columns);
        __syncwarp();
#pragma unroll
        for (int i = 0; i < RUN / 16; i++)
            staged[lane * (RUN / 16) + i] = sixteen_means(sums + 16 * i, reciprocal);
        __syncwarp();
        store_row(staged + 2 * tiling.halo / 16,
                  image.output + int64_t{y} * (image.width * CHANNELS) + tile.x, tile.columns, lane);
    }
}

} // namespace
