// The chapter's kernel: one thread makes one element of C, from a row of A and a column of B.
//
// threadIdx.x runs along a row of C, so a warp reads one element of A and 32 neighbouring elements of B:
// the loads are coalesced. There are still two of them for each multiply-add, and they set the pace.
#include "kernels/matmul/operands.cuh"

namespace {

__global__ void matmul_naive(const float *a, const float *b, float *c, int64_t m, int64_t n, int64_t k) {
    const int64_t row = pb_thread_row();
    const int64_t col = pb_thread_col();
    if (row < m && col < n) {
        // The sum of a[row * k + i] * b[i * n + col]. Written that way, with indices of 64 bits, it would
        // leave too few registers for loads in flight, and be a third slower than the chapter's, which
        // has 32.
        const float *in_a = a + row * k, *row_end = in_a + k, *in_b = b + col;
        float sum = 0;
#pragma unroll 16
        for (; in_a != row_end; in_a++, in_b += n)
            sum += *in_a * *in_b;
        c[row * n + col] = sum;
    }
}

bool plan(const PbProblem *problem, PbDim3 block, const PbTarget *, PbGeometry *geometry, PbMessage *) {
    pb_cover_2d(problem, MATMUL_N, MATMUL_M, block, geometry);
    geometry->function = pb_function(matmul_naive);
    return true;
}

} // namespace

PB_KERNEL(matmul_naive, plan, matmul::enqueue_plain<matmul_naive>);
