// Adds integer dot products. With the weights in fixed point, dp2a works on the bytes where they lie: four
// pixels take 11 instructions, and none of them is a conversion to or from float, which runs at an eighth of
// the rate of an FMA.
#include "kernels/grayscale/pixels.cuh"

namespace {

__global__ void grayscale_dp2a(const uint8_t *rgb, uint8_t *gray, int64_t pixels, FixedWeights weights) {
    const int64_t group = pb_thread_col();
    if (4 * group + 4 > pixels) {
        for (int64_t i = 4 * group; i < pixels; i++)
            gray[i] = weights.one_pixel(rgb + 3 * i);
        return;
    }
    const uint32_t *words = reinterpret_cast<const uint32_t *>(rgb) + 3 * group;
    reinterpret_cast<uint32_t *>(gray)[group] = weights.four_pixels(words[0], words[1], words[2]);
}

bool plan(const PbProblem *problem, PbDim3, const PbTarget *, PbGeometry *geometry, PbMessage *) {
    cover_pixels(problem, 256, 1, geometry);
    geometry->function = pb_function(grayscale_dp2a);
    return true;
}

bool enqueue(const PbLaunch *launch, PbMessage *why) {
    return pb_launch(launch, why, grayscale_dp2a, pb_buffer<const uint8_t>(launch, GRAYSCALE_RGB),
                     pb_buffer<uint8_t>(launch, GRAYSCALE_GRAY), pb_grayscale_pixels(launch->problem),
                     FixedWeights(pb_grayscale_weights(launch->problem)));
}

} // namespace

PB_KERNEL(grayscale_dp2a, plan, enqueue);
