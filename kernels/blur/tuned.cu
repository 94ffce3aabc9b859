// The fastest rung that can take the problem: `packed` for small radii, `fused` for as long as its arithmetic
// is exact and its window fits in shared memory, and `running` for the rest and for the narrowest images.
#include "kernels/blur/blur.h"
#include "kernels/kernel.cuh"

extern "C" const PbKernel PB_KERNEL_SYMBOL(blur_packed);
extern "C" const PbKernel PB_KERNEL_SYMBOL(blur_fused);
extern "C" const PbKernel PB_KERNEL_SYMBOL(blur_running);

namespace {

const PbKernel &rung_for(const PbProblem *problem, const PbTarget *target) {
    const auto takes = [&](const PbKernel &rung) {
        PbGeometry geometry = {};
        PbMessage refusal;
        return rung.plan(problem, {}, target, &geometry, &refusal);
    };
    // `packed` reads each row several times, which costs more when each must be shifted into place.
    const PbBlurShape shape = pb_blur_shape(problem);
    const bool rows_aligned = shape.width * shape.channels % 16 == 0;
    if ((rows_aligned || shape.radius <= 4) && takes(PB_KERNEL_SYMBOL(blur_packed)))
        return PB_KERNEL_SYMBOL(blur_packed);
    return takes(PB_KERNEL_SYMBOL(blur_fused)) ? PB_KERNEL_SYMBOL(blur_fused)
                                               : PB_KERNEL_SYMBOL(blur_running);
}

bool plan(const PbProblem *problem, PbDim3 block, const PbTarget *target, PbGeometry *geometry,
          PbMessage *why) {
    return rung_for(problem, target).plan(problem, block, target, geometry, why);
}

bool enqueue(const PbLaunch *launch, PbMessage *why) {
    return rung_for(launch->problem, launch->target).enqueue(launch, why);
}

} // namespace

PB_KERNEL(blur_tuned, plan, enqueue);
