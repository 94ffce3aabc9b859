// Adds more bytes in flight. A thread marches with four points, in one 16-byte access if the rows are aligned
// for it, so the same threads keep four times as much on its way from memory.
#include "kernels/stencil/wide_march.cuh"

namespace {

constexpr Route route = {/*steps=*/16, /*slab_points=*/INT64_MAX};

bool plan(const PbProblem *problem, PbDim3, const PbTarget *, PbGeometry *geometry, PbMessage *) {
    plan_wide_march(problem, route, geometry);
    return true;
}

bool enqueue(const PbLaunch *launch, PbMessage *why) {
    return enqueue_wide_march(launch, route, why);
}

} // namespace

PB_KERNEL(stencil_coarsened, plan, enqueue);
