// A tile of 128 x 128 on any device: how its slices of A and B get from global to shared memory.
#pragma once

#include "kernels/matmul/patch.cuh"

namespace {
namespace matmul::portable {

constexpr int side = 128, depth = 8;
using Slice = matmul::Slice<side, side, depth>;

// Walks along k, from `first` up to `end`, with one thread's share of each slice. The share is made of fours:
// neighbours in a row, which load as one float4. Those of A follow each other; those of B lie one below
// another.
template <int Threads>
class Loader {
  public:
    // A thread whose row or columns lie outside C loads the first ones instead: those sums are never stored.
    __device__ Loader(const Operands &o, Corner corner, int64_t first, int64_t end)
        : n(o.n), k_left(end - first), aligned(rows_aligned(o.a, o.k) && rows_aligned(o.b, o.n)) {
        const int64_t row = corner.row + a_row() < o.m ? corner.row + a_row() : 0;
        const int64_t col = corner.col + b_col() < o.n ? corner.col + b_col() : 0;
        a = o.a + row * o.k + first + a_col();
        b = o.b + (first + b_row()) * o.n + col;
        b_count = up_to(4, o.n - col);
    }

    __device__ bool done() const {
        return k_left <= 0;
    }

    // Starts to load the next slice into registers. Past the end, that is zeros.
    __device__ void fetch() {
        if (aligned && k_left >= depth) {
#pragma unroll
            for (int i = 0; i < fours; i++) {
                from_a[i] = *reinterpret_cast<const float4 *>(a + 4 * i);
                from_b[i] = *reinterpret_cast<const float4 *>(b + i * n);
            }
        } else {
            const int terms = up_to(depth, k_left);
#pragma unroll
            for (int i = 0; i < fours; i++) {
                from_a[i] = load_some(a + 4 * i, terms - a_col() - 4 * i);
                from_b[i] = load_some(b + i * n, b_row() + i < terms ? b_count : 0);
            }
        }
        a += depth;
        b += depth * n;
        k_left -= depth;
    }

    // Waits for those loads, and puts them into shared memory.
    __device__ void deliver(Slice &slice) const {
#pragma unroll
        for (int i = 0; i < fours; i++) {
            const int l = a_col() + 4 * i;
            slice.a[l][a_row()] = from_a[i].x;
            slice.a[l + 1][a_row()] = from_a[i].y;
            slice.a[l + 2][a_row()] = from_a[i].z;
            slice.a[l + 3][a_row()] = from_a[i].w;
            *reinterpret_cast<float4 *>(&slice.b[b_row() + i][b_col()]) = from_b[i];
        }
    }

  private:
    static constexpr int fours = side * depth / 4 / Threads;

    const float *a, *b;
    int64_t n, k_left;
    bool aligned;
    int b_count; // of the four columns, those that exist
    float4 from_a[fours] = {}, from_b[fours] = {};

    __device__ static int a_row() {
        return static_cast<int>(threadIdx.x * 4 * fours / depth);
    }
    __device__ static int a_col() {
        return static_cast<int>(threadIdx.x * 4 * fours % depth);
    }
    __device__ static int b_row() {
        return static_cast<int>(threadIdx.x * 4 / side * fours);
    }
    __device__ static int b_col() {
        return static_cast<int>(threadIdx.x * 4 % side);
    }
};

} // namespace matmul::portable
} // namespace
