// A tile of 128 x 128 on any device: how its slices of A and B get from global to shared memory.
#pragma once

#include "kernels/matmul/patch.cuh"

namespace matmul::portable {

constexpr int side = 128, depth = 8, threads = 256;
using Slice = matmul::Slice<side, side, depth>;
using Patch = matmul::Patch<8, 8, 2>;

// Walks along k, from `first` up to `end`, with a thread's share of each slice: four neighbours from A and
// four from B.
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

    // Starts to load the next slice into registers.
    __device__ void fetch() {
        if (aligned && k_left >= depth) {
            from_a = *reinterpret_cast<const float4 *>(a);
            from_b = *reinterpret_cast<const float4 *>(b);
        } else {
            const int values = up_to(depth, k_left);
            from_a = load_some(a, values - a_col());
            from_b = load_some(b, b_row() < values ? b_count : 0);
        }
        a += depth;
        b += depth * n;
        k_left -= depth;
    }

    // Waits for those loads, and puts them into shared memory.
    __device__ void deliver(Slice &slice) const {
        slice.a[a_col()][a_row()] = from_a.x;
        slice.a[a_col() + 1][a_row()] = from_a.y;
        slice.a[a_col() + 2][a_row()] = from_a.z;
        slice.a[a_col() + 3][a_row()] = from_a.w;
        *reinterpret_cast<float4 *>(&slice.b[b_row()][b_col()]) = from_b;
    }

  private:
    const float *a, *b;
    int64_t n, k_left;
    bool aligned;
    int b_count; // of the four columns, those that exist
    float4 from_a = {}, from_b = {};

    __device__ static int a_row() {
        return static_cast<int>(threadIdx.x * 4 / depth);
    }
    __device__ static int a_col() {
        return static_cast<int>(threadIdx.x * 4 % depth);
    }
    __device__ static int b_row() {
        return static_cast<int>(threadIdx.x * 4 / side);
    }
    __device__ static int b_col() {
        return static_cast<int>(threadIdx.x * 4 % side);
    }
};

__device__ inline void add_slice(Patch &patch, const Slice &slice) {
#pragma unroll
    for (int l = 0; l < depth; l++)
        patch.add_products(Patch::factors(slice, l));
}

// Adds all of the loader's slices to the patch. While one is multiplied, the next is on its way.
__device__ inline void add_slices_prefetching(Patch &patch, Loader loader, Slice (&buffer)[2]) {
    int current = 0;
    loader.fetch();
    for (bool more = true; more; current ^= 1) {
        loader.deliver(buffer[current]);
        __syncthreads(); // also says that everyone has finished with the other buffer
        more = !loader.done();
        if (more)
            loader.fetch();
        add_slice(patch, buffer[current]);
    }
}

} // namespace matmul::portable
