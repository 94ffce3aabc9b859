// The baseline: NPP's conversion with the caller's weights.
#include "kernels/grayscale/grayscale.h"
#include "kernels/npp.cuh"

#include <climits>

namespace {

bool plan(const PbProblem *problem, PbDim3, const PbTarget *, PbGeometry *, PbMessage *why) {
    return 3 * pb_grayscale_pixels(problem) <= INT_MAX ||
           pb_refuse(why, "NPP counts bytes in an int, and this image has 2 GiB or more");
}

bool enqueue(const PbLaunch *launch, PbMessage *why) {
    const auto convert = PB_NPP_FUNCTION("icc", nppiColorToGray_8u_C3C1R_Ctx, why);
    NppStreamContext context;
    if (!convert || !pb_npp_context(launch, &context, why))
        return false;
    const NppiSize size = {static_cast<int>(launch->problem->size[GRAYSCALE_WIDTH]),
                           static_cast<int>(launch->problem->size[GRAYSCALE_HEIGHT])};
    const PbGrayWeights weights = pb_grayscale_weights(launch->problem);
    return pb_npp_ok(convert(pb_buffer<const Npp8u>(launch, GRAYSCALE_RGB), 3 * size.width,
                             pb_buffer<Npp8u>(launch, GRAYSCALE_GRAY), size.width, size, weights.rgb,
                             context),
                     why);
}

} // namespace

PB_KERNEL(grayscale_npp, plan, enqueue);
