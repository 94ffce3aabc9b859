// 16-byte loads and TMA both need rows that start on 16-byte boundaries. A BF16 matrix whose width is no
// multiple of 8 is therefore first copied to the workspace with a longer pitch. That moves each element once
// more, which costs far less than loading it piecemeal for each of the many tiles that use it.
#pragma once

#include "kernels/matmul/tensor/product.cuh"
#include "kernels/ptx.cuh"

namespace padding {

constexpr int VECTOR = 8; // elements in 16 bytes
constexpr int THREADS = 256, VECTORS_A_THREAD = 4;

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

struct Copy {
    Matrix<const Bf16> from;
    uint4 *to;
    int64_t row_vectors, vectors; // of the copy
};

// Elements col to col + 7 of a row, with zeros past its end.
__device__ inline uint4 gather(const Matrix<const Bf16> &from, int64_t row, int64_t col) {
    uint32_t word[5];
    if (col + VECTOR + 2 <= from.cols) { // five aligned words hold the eight elements, wherever they start
        const int64_t first = row * from.pitch + col;
        for (int i = 0; i < 5; i++)
            word[i] = __ldg(reinterpret_cast<const uint32_t *>(from.data) + first / 2 + i);
        for (int i = 0; i < 4; i++)
            word[i] = __funnelshift_r(word[i], word[i + 1], first & 1 ? 16 : 0);
    } else {
        for (int i = 0; i < 4; i++)
            word[i] = from.or_zero(row, col + 2 * i) | uint32_t{from.or_zero(row, col + 2 * i + 1)} << 16;
    }
    return {word[0], word[1], word[2], word[3]};
}

static __global__ void __launch_bounds__(THREADS) pad_rows(Copy a, Copy b) {
#if __CUDA_ARCH__ >= 900
    ptx::let_next_kernel_start();
#endif
    const Copy copy = blockIdx.y == 0 ? a : b;
    const int64_t first = int64_t{blockIdx.x} * THREADS * VECTORS_A_THREAD + threadIdx.x;
    uint4 vector[VECTORS_A_THREAD];
#pragma unroll
    for (int i = 0; i < VECTORS_A_THREAD; i++) {
        const int64_t index = first + i * THREADS;
        if (index < copy.vectors)
            vector[i] = gather(copy.from, index / copy.row_vectors, index % copy.row_vectors * VECTOR);
    }
#pragma unroll
    for (int i = 0; i < VECTORS_A_THREAD; i++)
        if (first + i * THREADS < copy.vectors)
            copy.to[first + i * THREADS] = vector[i];
}

// Describes the copy of `matrix` to `to`, and points `matrix` at it. The copy is empty if none is needed.
inline Copy move(Matrix<const Bf16> *matrix, uint4 *to) {
    const Copy copy = {*matrix, to, pitch(matrix->cols) / VECTOR,
                       copy_bytes(matrix->rows, matrix->cols) / int64_t{sizeof(uint4)}};
    if (copy.vectors > 0)
        *matrix = {reinterpret_cast<const Bf16 *>(to), matrix->rows, matrix->cols, pitch(matrix->cols)};
    return copy;
}

// Gives the launch's product with aligned rows, and enqueues whatever copying that takes.
static inline bool aligned_product(const PbLaunch *launch, Product<Bf16> *product, PbMessage *why) {
    *product = product_of<Bf16>(launch);
    const Copy a = move(&product->a, static_cast<uint4 *>(launch->workspace));
    const Copy b = move(&product->b, a.to + a.vectors);
    const int64_t blocks =
        pb_ceil_div(a.vectors > b.vectors ? a.vectors : b.vectors, THREADS * VECTORS_A_THREAD);
    return blocks == 0 || pb_launch_grid(launch, why, pad_rows, pb_dim3({blocks, 2, 1}), THREADS, 0, a, b);
}

} // namespace padding
