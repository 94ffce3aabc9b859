// Adds more bytes in flight. A thread loads four elements of each input before it adds any, so the same
// threads keep four times as much on its way from memory. The elements lie a block's width apart, so that
// each load of a warp is still one cache line.
#include "kernels/vecadd/coarsened.cuh"

namespace {

constexpr int threads = 256;

bool plan(const PbProblem *problem, PbDim3, const PbTarget *, PbGeometry *geometry, PbMessage *) {
    cover_by_fours(problem, threads, geometry);
    geometry->function = pb_function(vecadd_coarsened<threads>);
    return true;
}

bool enqueue(const PbLaunch *launch, PbMessage *why) {
    return launch_vecadd(launch, why, vecadd_coarsened<threads>);
}

} // namespace

PB_KERNEL(vecadd_coarsened, plan, enqueue);
