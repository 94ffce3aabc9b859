// The textbook kernel: one thread an element. A warp reads and writes whole cache lines, so no byte is
// wasted, but each thread has only 8 bytes on their way from memory, which is too few to keep it busy.
#include "kernels/kernel.cuh"
#include "kernels/vecadd/vecadd.h"

namespace {

__global__ void vecadd_naive(const float *a, const float *b, float *c, int64_t n) {
    const int64_t i = pb_thread_index();
    if (i < n)
        c[i] = a[i] + b[i];
}

bool plan(const PbProblem *problem, PbDim3 block, const PbTarget *, PbGeometry *geometry, PbMessage *) {
    pb_cover_1d(problem, VECADD_N, block, geometry);
    geometry->function = pb_function(vecadd_naive);
    return true;
}

bool enqueue(const PbLaunch *launch, PbMessage *why) {
    return pb_launch(launch, why, vecadd_naive, pb_buffer<const float>(launch, VECADD_A),
                     pb_buffer<const float>(launch, VECADD_B), pb_buffer<float>(launch, VECADD_C),
                     launch->problem->size[VECADD_N]);
}

} // namespace

PB_KERNEL(vecadd_naive, plan, enqueue);
