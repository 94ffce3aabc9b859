// Adds an order that suits L2. Every march also reads the planes just before and behind it, which belong to
// other marches. Long marches make those few, but they come from memory twice. Here marches are short, and a
// slab has no more blocks than the GPU holds at once, so the next march starts while the planes that the two
// share are still in L2.
#include "kernels/stencil/wide_march.cuh"

namespace {

Route route(const PbTarget *target) {
    constexpr int64_t points_a_multiprocessor = 2048 * 4;
    return {/*steps=*/4, /*slab_points=*/target->multiprocessors * points_a_multiprocessor};
}

bool plan(const PbProblem *problem, PbDim3, const PbTarget *target, PbGeometry *geometry, PbMessage *) {
    plan_wide_march(problem, route(target), geometry);
    return true;
}

bool enqueue(const PbLaunch *launch, PbMessage *why) {
    return enqueue_wide_march(launch, route(launch->target), why);
}

} // namespace

PB_KERNEL(stencil_tuned, plan, enqueue);
