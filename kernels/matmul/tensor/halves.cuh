// The first pass of `split`: FP32 values become pairs of FP16 halves, x scale = high + low / 2^11.
//
// FP16 has few exponents, so each line (a row of A, a column of B) is scaled by the power of two that brings
// its largest value just under 2^15. Finding that value must come before converting any; threads keep what
// they read in registers meanwhile, so that memory is crossed once. The result is a matrix twice as wide, in
// which a box of high halves is followed by the box of their low halves.
#pragma once

#include "kernels/common/copies.cuh"
#include "kernels/matmul/tensor/hopper.cuh"

#include <cooperative_groups.h>
#include <cuda_fp16.h>

namespace {
namespace halves {

using hopper::BOX;

constexpr int THREADS = 512, CLUSTER = 8;
constexpr int KEPT = 8; // quads in each thread's registers

constexpr float LOW_SCALE = 0x1p11F;

// A scaled value below FAINT is subnormal in FP16, and puts up to 2^-19 of error into each scaled sum that it
// enters. That is no worse than FP32's own rounding if, for each such value, the sum's terms have magnitudes
// that add up to half of FLOOR_EACH.
constexpr float FAINT = 0x1p-14F, FLOOR_EACH = 32;

struct alignas(8) Line {
    float unscale;
    float floor; // FLOOR_EACH for each of its faint values
};

struct Operand {
    Matrix<const float> from;
    Matrix<uint16_t> to;
    Line *lines; // one for every row or column of the tiles, those past the edge too
};

// `largest` is the bits of a magnitude. The limit keeps the product of a row's and a column's unscale normal;
// a line beyond it overflows or turns faint, and either is noticed.
__device__ inline float scale_for(uint32_t largest) {
    const int exponent = static_cast<int>(largest >> 23) - 127;
    return __int_as_float((127 + max(-63, min(63, 14 - exponent))) << 23);
}

// Zeros are exact whatever they are multiplied by, so a line of them cancels the other line's floor.
__device__ inline Line line_for(uint32_t largest) {
    return {1 / scale_for(largest), largest == 0 ? -INFINITY : 0};
}

// Four neighbours in a row, with zeros past the matrix's edges.
template <bool Aligned>
__device__ inline Quad<float> load_from_row(const Matrix<const float> &from, int row, int col) {
    if (Aligned)
        return from.has(row, col) ? quad_at(&from.at(row, col)) : Quad<float>{};
    return {from.or_zero(row, col), from.or_zero(row, col + 1), from.or_zero(row, col + 2),
            from.or_zero(row, col + 3)};
}

__device__ inline void store_halves(const Matrix<uint16_t> &to, int row, int col, const Quad<float> &scaled) {
    struct alignas(8) {
        __half2 pair[2];
    } high, low;
    for (int i = 0; i < 2; i++) {
        const float x = scaled.value[2 * i], y = scaled.value[2 * i + 1];
        high.pair[i] = __floats2half2_rn(x, y);
        low.pair[i] = __floats2half2_rn((x - __low2float(high.pair[i])) * LOW_SCALE,
                                        (y - __high2float(high.pair[i])) * LOW_SCALE);
    }
    uint16_t *place = &to.at(row, col / BOX * 2 * BOX + col % BOX);
    *reinterpret_cast<decltype(high) *>(place) = high;
    *reinterpret_cast<decltype(low) *>(place + BOX) = low;
}

// One thread's quads: they start at (row, col) and lie STRIDE apart along its lines, which are the four
// columns if `Down`, and else the one row.
template <bool Down, bool Aligned, int STRIDE>
struct Walk {
    static constexpr int LINES = Down ? 4 : 1;
    const Operand &operand;
    int row, col;
    Quad<float> kept[KEPT]; // the first quads; any more are read a second time, from L2

    __device__ int row_of(int i) const {
        return Down ? row + i * STRIDE : row;
    }
    __device__ int col_of(int i) const {
        return Down ? col : col + i * STRIDE;
    }
    __device__ bool wanted(int i) const {
        return operand.to.has(row_of(i), 2 * col_of(i));
    }
    __device__ Quad<float> load(int i) const {
        return load_from_row<Aligned>(operand.from, row_of(i), col_of(i));
    }

    // Calls visit(i, quad) for the quads that are not kept, with several loads in flight.
    template <typename Visit>
    __device__ void for_each_further(Visit visit) const {
        constexpr int BATCH = 4;
        for (int first = KEPT; wanted(first); first += BATCH) {
            Quad<float> batch[BATCH];
#pragma unroll
            for (int i = 0; i < BATCH; i++)
                batch[i] = load(first + i);
#pragma unroll
            for (int i = 0; i < BATCH; i++)
                visit(first + i, batch[i]);
        }
    }

    // Magnitudes compare as their bits do, and that way a NaN counts as the largest.
    __device__ void find_largest(uint32_t (&largest)[LINES]) {
        const auto note = [&](int, const Quad<float> &quad) {
            for (int j = 0; j < 4; j++)
                largest[j % LINES] = max(largest[j % LINES], __float_as_uint(quad.value[j]) & 0x7fffffff);
        };
#pragma unroll
        for (int i = 0; i < KEPT; i++)
            kept[i] = load(i);
        for_each_further(note);
#pragma unroll
        for (int i = 0; i < KEPT; i++)
            note(i, kept[i]);
    }

    __device__ void convert(const float *scale) const {
        float floor[LINES] = {};
        const auto put = [&](int i, const Quad<float> &quad) {
            Quad<float> scaled;
            for (int j = 0; j < 4; j++) {
                scaled.value[j] = quad.value[j] * scale[j % LINES];
                if (quad.value[j] != 0 && fabsf(scaled.value[j]) < FAINT)
                    floor[j % LINES] += FLOOR_EACH;
            }
            if (wanted(i))
                store_halves(operand.to, row_of(i), col_of(i), scaled);
        };
#pragma unroll
        for (int i = 0; i < KEPT; i++)
            put(i, kept[i]);
        for_each_further(put);
        for (int j = 0; j < LINES; j++)
            if (floor[j] > 0)
                atomicAdd(&operand.lines[(Down ? col : row) + j].floor, floor[j]);
    }
};

constexpr int ROW_THREADS = 128, BLOCK_ROWS = THREADS / ROW_THREADS;
constexpr int STRIP = BOX; // columns
constexpr int STRIP_LANES = STRIP / 4, STRIP_ROWS = THREADS / STRIP_LANES;

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
// A block splits BLOCK_ROWS rows of A.
template <bool Aligned>
__device__ void split_rows(const Operand &operand, int block) {
    __shared__ uint32_t warp_largest[BLOCK_ROWS][ROW_THREADS / 32];
    const int line = threadIdx.x / ROW_THREADS, place = threadIdx.x % ROW_THREADS;
    Walk<false, Aligned, 4 *ROW_THREADS> walk = {operand, block * BLOCK_ROWS + line, 4 * place, {}};
    uint32_t largest[1] = {};
    walk.find_largest(largest);
    largest[0] = __reduce_max_sync(~0U, largest[0]);
    if (place % 32 == 0)
        warp_largest[line][place / 32] = largest[0];
    __syncthreads();
    for (const uint32_t other : warp_largest[line])
        largest[0] = max(largest[0], other);
    if (place == 0)
        operand.lines[walk.row] = line_for(largest[0]);
    __syncthreads();
    const float scale = scale_for(largest[0]);
    walk.convert(&scale);
}

// A cluster splits a strip of STRIP columns of B: one block's registers would hold too narrow a strip.
template <bool Aligned>
__device__ void split_columns(const Operand &operand, int strip) {
    __shared__ uint32_t block_largest[STRIP];
    __shared__ __align__(16) float scale[STRIP];
    const cooperative_groups::cluster_group cluster = cooperative_groups::this_cluster();
    const int rank = cluster.block_rank(), thread = threadIdx.x, col = thread % STRIP_LANES * 4;
    if (thread < STRIP)
        block_largest[thread] = 0;
    __syncthreads();

    Walk<true, Aligned, CLUSTER *STRIP_ROWS> walk = {
        operand, rank * STRIP_ROWS + thread / STRIP_LANES, strip * STRIP + col, {}};
    uint32_t largest[4] = {};
    walk.find_largest(largest);
    for (int j = 0; j < 4; j++) {
        for (int distance = STRIP_LANES; distance < 32; distance *= 2)
            largest[j] = max(largest[j], __shfl_xor_sync(~0U, largest[j], distance));
        if (thread % 32 < STRIP_LANES)
            atomicMax(&block_largest[col + j], largest[j]);
    }
    cluster.sync();
    if (thread < STRIP) {
        uint32_t overall = 0;
        for (int other = 0; other < CLUSTER; other++)
            overall = max(overall, *cluster.map_shared_rank(&block_largest[thread], other));
        scale[thread] = scale_for(overall);
        if (rank == 0)
            operand.lines[strip * STRIP + thread] = line_for(overall);
    }
    cluster.sync();
    walk.convert(&scale[col]);
}
#endif

template <bool Aligned>
__global__ void __launch_bounds__(THREADS, 2)
    split_into_halves([[maybe_unused]] const __grid_constant__ Operand a,
                      [[maybe_unused]] const __grid_constant__ Operand b, [[maybe_unused]] int strips) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
    let_next_kernel_start();
    if (blockIdx.x < strips * CLUSTER)
        split_columns<Aligned>(b, blockIdx.x / CLUSTER);
    else
        split_rows<Aligned>(a, blockIdx.x - strips * CLUSTER);
#endif
}

// `rows` and `cols` are those of the tiles, and so multiples of 128.
inline bool enqueue(const PbLaunch *launch, PbMessage *why, const Operand &a, const Operand &b, int64_t rows,
                    int64_t cols) {
    const bool aligned = a.from.pitch % 4 == 0 && b.from.pitch % 4 == 0;
    const int strips = static_cast<int>(cols / STRIP);
    const Grid grid = {strips * CLUSTER + rows / BLOCK_ROWS, THREADS, 0, Start::in_turn, CLUSTER};
    return launch_grid(launch, why, aligned ? split_into_halves<true> : split_into_halves<false>, grid, a, b,
                       strips);
}

} // namespace halves
} // namespace
