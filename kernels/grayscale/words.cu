// Adds word accesses. A thread takes four pixels with three 4-byte loads and one 4-byte store, so the same
// number of threads and memory instructions moves four times the bytes.
#include "kernels/grayscale/pixels.cuh"

namespace {

__device__ uint32_t level(PbGrayWeights weights, uint8_t r, uint8_t g, uint8_t b) {
    return static_cast<uint32_t>(weights.rgb[0] * r + weights.rgb[1] * g + weights.rgb[2] * b);
}

__global__ void grayscale_words(const uint8_t *rgb, uint8_t *gray, int64_t pixels, PbGrayWeights weights) {
    const int64_t group = pb_thread_col();
    if (4 * group + 4 > pixels) {
        for (int64_t i = 4 * group; i < pixels; i++)
            gray[i] = level(weights, rgb[3 * i], rgb[3 * i + 1], rgb[3 * i + 2]);
        return;
    }
    const uint32_t *words = reinterpret_cast<const uint32_t *>(rgb) + 3 * group;
    const uint32_t rgbr = words[0];
    const uint32_t gbrg = words[1];
    const uint32_t brgb = words[2];
    reinterpret_cast<uint32_t *>(gray)[group] = level(weights, rgbr, rgbr >> 8, rgbr >> 16) |
                                                level(weights, rgbr >> 24, gbrg, gbrg >> 8) << 8 |
                                                level(weights, gbrg >> 16, gbrg >> 24, brgb) << 16 |
                                                level(weights, brgb >> 8, brgb >> 16, brgb >> 24) << 24;
}

bool plan(const PbProblem *problem, PbDim3, const PbTarget *, PbGeometry *geometry, PbMessage *) {
    cover_pixels(problem, 256, 1, geometry);
    geometry->function = pb_function(grayscale_words);
    return true;
}

bool enqueue(const PbLaunch *launch, PbMessage *why) {
    return pb_launch(launch, why, grayscale_words, pb_buffer<const uint8_t>(launch, GRAYSCALE_RGB),
                     pb_buffer<uint8_t>(launch, GRAYSCALE_GRAY), pb_grayscale_pixels(launch->problem),
                     pb_grayscale_weights(launch->problem));
}

} // namespace

PB_KERNEL(grayscale_words, plan, enqueue);
