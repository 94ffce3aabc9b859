// The textbook kernel: one thread an element. Neighbouring threads read along a row, which coalesces, and
// write down a column, which does not: each 4-byte store of a warp goes to a 32-byte sector of its own.
#include "kernels/kernel.cuh"
#include "kernels/transpose/transpose.h"

namespace {

__global__ void transpose_naive(const float *in, float *out, int64_t width, int64_t height) {
    const int64_t col = pb_thread_col();
    const int64_t row = pb_thread_row();
    if (col < width && row < height)
        out[col * height + row] = in[row * width + col];
}

bool plan(const PbProblem *problem, PbDim3 block, const PbTarget *, PbGeometry *geometry, PbMessage *) {
    pb_cover_2d(problem, TRANSPOSE_WIDTH, TRANSPOSE_HEIGHT, block, geometry);
    geometry->function = pb_function(transpose_naive);
    return true;
}

bool enqueue(const PbLaunch *launch, PbMessage *why) {
    const int64_t *size = launch->problem->size;
    return pb_launch(launch, why, transpose_naive, pb_buffer<const float>(launch, TRANSPOSE_IN),
                     pb_buffer<float>(launch, TRANSPOSE_OUT), size[TRANSPOSE_WIDTH], size[TRANSPOSE_HEIGHT]);
}

} // namespace

PB_KERNEL(transpose_naive, plan, enqueue);
