// The classic mistake: naive.cu with threadIdx.x choosing the row of C. The answer is still right.
//
// The threads of a warp now read A, and write C, a whole row apart. One load touches 32 cache lines where
// the naive kernel's touches one, and the cache serves them one after another.
#include "kernels/matmul/operands.cuh"

namespace {

__global__ void matmul_uncoalesced(const float *a, const float *b, float *c, int64_t m, int64_t n,
                                   int64_t k) {
    const int64_t row = pb_thread_col(); // x, which changes fastest within a warp
    const int64_t col = pb_thread_row();
    if (row < m && col < n) {
        const float *in_a = a + row * k, *row_end = in_a + k, *in_b = b + col;
        float sum = 0;
#pragma unroll 16
        for (; in_a != row_end; in_a++, in_b += n)
            sum += *in_a * *in_b;
        c[row * n + col] = sum;
    }
}

bool plan(const PbProblem *problem, PbDim3 block, const PbTarget *, PbGeometry *geometry, PbMessage *) {
    pb_cover_2d(problem, MATMUL_M, MATMUL_N, block, geometry);
    geometry->function = pb_function(matmul_uncoalesced);
    return true;
}

} // namespace

PB_KERNEL(matmul_uncoalesced, plan, matmul::enqueue_plain<matmul_uncoalesced>);
