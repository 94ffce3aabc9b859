// Column sums in 16 bits, two to a register, so that one addition serves two columns.
//
// The four columns of a word of the image make two pairs: bytes 0 and 2, then bytes 1 and 3.
#pragma once

#include "kernels/blur/words.cuh"

namespace {

template <int N>
struct ColumnSums {
    // Whole words are summed as they are, carries and all. Taking away the odd bytes' share leaves the even
    // bytes', which saves unpacking those.
    unsigned whole[N] = {};
    unsigned odd[N] = {};

    __device__ void slide(const Words<N> &entering, const Words<N> &leaving = {}) {
#pragma unroll
        for (int i = 0; i < N; i++) {
            whole[i] += entering.word[i] - leaving.word[i];
            odd[i] += odd_bytes(entering.word[i]) - odd_bytes(leaving.word[i]);
        }
    }

    __device__ unsigned pair(int i) const {
        return i % 2 ? odd[i / 2] : whole[i / 2] - odd[i / 2] * 256;
    }

    __device__ static unsigned odd_bytes(unsigned word) {
        return __byte_perm(word, 0, 0x4341);
    }
};

__host__ __device__ constexpr int pair_of(int column) {
    return column / 4 * 2 + column % 2;
}

// total + sign * (the sum of `column`), in one instruction: a dot product picks the half of the pair.
__device__ inline unsigned add_column(unsigned total, int sign, const unsigned *pairs, int column) {
    const unsigned pair = pairs[pair_of(column)];
    const int half = column / 2 % 2;
#ifdef __CUDACC__ // CUDA has no intrinsic for unsigned halves with signed weights
    asm("dp2a.lo.u32.s32 %0, %1, %2, %0;" : "+r"(total) : "r"(pair), "r"((sign & 0xff) << 8 * half));
    return total;
#else
    return total + sign * (pair >> 16 * half & 0xffff);
#endif
}

} // namespace
