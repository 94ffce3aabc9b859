// 16-byte loads and TMA both need rows that start on 16-byte boundaries. A BF16 matrix whose width is no
// multiple of 8 is therefore first copied to the workspace with a longer pitch. That moves each element once
// more, which costs far less than loading it piecemeal for each of the many tiles that use it.
#pragma once

#include "kernels/matmul/ways.cuh"
#include "kernels/ptx.cuh"

#include <algorithm>

namespace {
namespace padding {

constexpr int VECTOR = 8; // elements in 16 bytes
constexpr int THREADS = 256, ROWS_A_THREAD = 4;

inline int64_t pitch(int64_t cols) {
    return cols % VECTOR == 0 ? cols : pb_round_up(cols, 64); // a whole number of cache lines
}

inline int64_t copy_bytes(int64_t rows, int64_t cols) {
    return pitch(cols) == cols ? 0 : rows * pitch(cols) * int64_t{sizeof(Bf16)};
}

inline int64_t workspace_bytes(const PbProblem *problem) {
    const int64_t *size = problem->size;
    return copy_bytes(size[MATMUL_M], size[MATMUL_K]) + copy_bytes(size[MATMUL_K], size[MATMUL_N]);
}

// Rows that need no copy may still begin in the middle of a cache line, which doubles TMA's requests.
inline bool straddles(int64_t cols) {
    return pitch(cols) % 64 != 0;
}

// Adds what the estimate must know of the way that a kernel's operands reach it.
inline void add_fetching(const PbProblem *problem, parts::TileShape tile, parts::Sharing sharing,
                         ways::Load *load) {
    const int64_t m = problem->size[MATMUL_M], n = problem->size[MATMUL_N], k = problem->size[MATMUL_K];
    load->padded_bytes =
        static_cast<double>(((k % VECTOR != 0) * m * k + (n % VECTOR != 0) * k * n) * sizeof(Bf16));
    load->narrow = std::max(0.0, 1 - static_cast<double>(n) / 32);
    // The rows of each step's boxes that this block asks for. A box of B is 64 rows, and covers 64 columns.
    const double of_a = 1.0 / (1 << sharing.across_bits), of_b = 1.0 / (1 << sharing.down_bits);
    const double a_rows = double(std::min<int64_t>(tile.rows, m)) * of_a,
                 b_rows = double(pb_round_up(tile.cols, 64)) * of_b;
    load->unaligned =
        (straddles(k) * tile.rows * of_a + straddles(n) * tile.cols * of_b) / (tile.rows + tile.cols);
    load->lines = load->steps * tile.depth / 64 * (a_rows * (1 + straddles(k)) + b_rows * (1 + straddles(n)));
}

struct Copy {
    Matrix<const Bf16> from;
    Matrix<uint4> to; // has no rows if no copy is needed
};

// Eight elements from the five aligned words that hold them, wherever they start.
__device__ inline uint4 gather_inside(const Matrix<const Bf16> &from, int64_t row, int64_t col) {
    const int64_t first = row * from.pitch + col;
    const uint32_t *words = reinterpret_cast<const uint32_t *>(from.data) + first / 2;
    const auto pair = [&](int i) { return __funnelshift_r(words[i], words[i + 1], first & 1 ? 16 : 0); };
    return {pair(0), pair(1), pair(2), pair(3)};
}

__device__ inline uint4 gather_at_edge(const Matrix<const Bf16> &from, int64_t row, int64_t col) {
    const auto pair = [&](int i) {
        return from.or_zero(row, col + 2 * i) | uint32_t{from.or_zero(row, col + 2 * i + 1)} << 16;
    };
    return {pair(0), pair(1), pair(2), pair(3)};
}

__global__ void __launch_bounds__(THREADS) pad_rows(Copy a, Copy b) {
    let_next_kernel_start();
    const auto [from, to] = blockIdx.y == 0 ? a : b;
    const int64_t index = int64_t{blockIdx.x} * THREADS + threadIdx.x;
    const int64_t top = index / to.cols * ROWS_A_THREAD, vector = index % to.cols;
    uint4 gathered[ROWS_A_THREAD]; // all loads come before any store, so that they are in flight together
    if (top + ROWS_A_THREAD <= to.rows && vector * VECTOR + VECTOR + 2 <= from.cols) {
        for (int i = 0; i < ROWS_A_THREAD; i++)
            gathered[i] = gather_inside(from, top + i, vector * VECTOR);
    } else if (top < to.rows) {
#pragma unroll
        for (int i = 0; i < ROWS_A_THREAD; i++)
            gathered[i] = gather_at_edge(from, top + i, vector * VECTOR);
    }
    for (int i = 0; i < ROWS_A_THREAD; i++)
        if (top + i < to.rows)
            to.at(top + i, vector) = gathered[i];
}

// Describes the copy of `matrix` to `to`, and points `matrix` at it.
inline Copy move(Matrix<const Bf16> *matrix, uint4 *to) {
    const Matrix<const Bf16> from = *matrix;
    const int64_t vectors = pitch(from.cols) / VECTOR;
    if (copy_bytes(from.rows, from.cols) == 0)
        return {from, {to, 0, vectors, vectors}};
    *matrix = {reinterpret_cast<const Bf16 *>(to), from.rows, from.cols, pitch(from.cols)};
    return {from, {to, from.rows, vectors, vectors}};
}

inline int64_t blocks_for(const Copy &copy) {
    return pb_ceil_div(pb_ceil_div(copy.to.rows, ROWS_A_THREAD) * copy.to.cols, THREADS);
}

// Gives the launch's product with aligned rows, and enqueues whatever copying that takes.
inline bool aligned_product(const PbLaunch *launch, Product<Bf16> *product, PbMessage *why) {
    *product = product_of<Bf16>(launch);
    const Copy a = move(&product->a, static_cast<uint4 *>(launch->workspace));
    const Copy b = move(&product->b, a.to.data + a.to.rows * a.to.pitch);
    const int64_t blocks = std::max(blocks_for(a), blocks_for(b));
    return blocks == 0 || pb_launch_grid(launch, why, pad_rows, pb_dim3({blocks, 2, 1}), THREADS, 0, a, b);
}

} // namespace padding
} // namespace
