// The faster of NVIDIA's two box filters. The plain one slows with the patch's area; the "advanced" one has a
// high fixed cost and needs a workspace. Both truncate, as we do, but repeat the edge pixels, so only the
// interior is compared.
#include "kernels/blur/image.cuh"
#include "kernels/npp.cuh"

#include <climits>

namespace {

// Where the two cross on an H200.
bool plain_is_faster(PbBlurShape shape) {
    const bool small = shape.width * shape.height < 1 << 17;
    return shape.radius <= (small ? 10 : shape.channels == 1 ? 3 : 5);
}

// `plan` does not open the library, so its figure is checked here.
bool workspace_suffices(const BlurImage &image, int64_t bytes, PbMessage *why) {
    const auto ask = PB_NPP_FUNCTION("if", nppiFilterBoxBorderAdvancedGetDeviceBufferSize, why);
    int needed = 0;
    return ask && pb_npp_ok(ask({image.width, image.height}, image.channels, &needed), why) &&
           (needed <= bytes ||
            pb_refuse(why, "this release of NPP wants a larger workspace, of %d bytes", needed));
}

bool enqueue_plain(const BlurImage &image, const NppStreamContext &context, PbMessage *why) {
    const auto filter = image.channels == 1   ? PB_NPP_FUNCTION("if", nppiFilterBoxBorder_8u_C1R_Ctx, why)
                        : image.channels == 3 ? PB_NPP_FUNCTION("if", nppiFilterBoxBorder_8u_C3R_Ctx, why)
                                              : PB_NPP_FUNCTION("if", nppiFilterBoxBorder_8u_C4R_Ctx, why);
    const NppiSize size = {image.width, image.height};
    const int pitch = image.width * image.channels;
    const int side = 2 * image.radius + 1;
    return filter &&
           pb_npp_ok(filter(image.input, pitch, size, {0, 0}, image.output, pitch, size, {side, side},
                            {image.radius, image.radius}, NPP_BORDER_REPLICATE, context),
                     why);
}

bool enqueue_advanced(const BlurImage &image, void *workspace, const NppStreamContext &context,
                      PbMessage *why) {
    const auto filter =
        image.channels == 1   ? PB_NPP_FUNCTION("if", nppiFilterBoxBorderAdvanced_8u_C1R_Ctx, why)
        : image.channels == 3 ? PB_NPP_FUNCTION("if", nppiFilterBoxBorderAdvanced_8u_C3R_Ctx, why)
                              : PB_NPP_FUNCTION("if", nppiFilterBoxBorderAdvanced_8u_C4R_Ctx, why);
    const NppiSize size = {image.width, image.height};
    const int pitch = image.width * image.channels;
    const int side = 2 * image.radius + 1;
    return filter && pb_npp_ok(filter(image.input, pitch, size, {0, 0}, image.output, pitch, size,
                                      {side, side}, {image.radius, image.radius}, NPP_BORDER_REPLICATE,
                                      static_cast<Npp8u *>(workspace), context),
                               why);
}

bool plan(const PbProblem *problem, PbDim3, const PbTarget *, PbGeometry *geometry, PbMessage *why) {
    const PbBlurShape shape = pb_blur_shape(problem);
    const int64_t samples = shape.width * shape.height * shape.channels;
    if (shape.width <= 2 * shape.radius || shape.height <= 2 * shape.radius)
        return pb_refuse(
            why,
            "no patch fits inside the image, and NPP treats edges differently, so there is nothing to check");
    if (255 * (2 * shape.radius + 1) * (2 * shape.radius + 1) > INT_MAX)
        return pb_refuse(why, "NPP is wrong where a patch's sum reaches 2^31, as it can at this radius");
    geometry->workspace_bytes = plain_is_faster(shape) ? 0 : 4 * samples + 1024;
    if (samples > INT_MAX || geometry->workspace_bytes > INT_MAX)
        return pb_refuse(why, "NPP counts the bytes of its image and its workspace in 32 bits");
    return true;
}

bool enqueue(const PbLaunch *launch, PbMessage *why) {
    const BlurImage image = blur_image(launch);
    NppStreamContext context;
    if (!pb_npp_context(launch, &context, why))
        return false;
    if (launch->geometry.workspace_bytes == 0)
        return enqueue_plain(image, context, why);
    return workspace_suffices(image, launch->geometry.workspace_bytes, why) &&
           enqueue_advanced(image, launch->workspace, context, why);
}

} // namespace

PB_KERNEL(blur_npp, plan, enqueue);
