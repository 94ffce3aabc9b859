// The textbook kernel: one thread a pixel. A thread is started, loads three single bytes and stores one, so
// the GPU runs out of threads in flight long before memory runs out of bandwidth.
#include "kernels/grayscale/grayscale.h"
#include "kernels/kernel.cuh"

namespace {

__global__ void grayscale_naive(const uint8_t *rgb, uint8_t *gray, int64_t width, int64_t height,
                                PbGrayWeights weights) {
    const int64_t col = pb_thread_col();
    const int64_t row = pb_thread_row();
    if (col < width && row < height) {
        const int64_t pixel = row * width + col;
        const float r = rgb[3 * pixel];
        const float g = rgb[3 * pixel + 1];
        const float b = rgb[3 * pixel + 2];
        gray[pixel] = static_cast<uint8_t>(weights.rgb[0] * r + weights.rgb[1] * g + weights.rgb[2] * b);
    }
}

bool plan(const PbProblem *problem, PbDim3 block, const PbTarget *, PbGeometry *geometry, PbMessage *) {
    pb_cover_2d(problem, GRAYSCALE_WIDTH, GRAYSCALE_HEIGHT, block, geometry);
    geometry->function = pb_function(grayscale_naive);
    return true;
}

bool enqueue(const PbLaunch *launch, PbMessage *why) {
    const int64_t *size = launch->problem->size;
    return pb_launch(launch, why, grayscale_naive, pb_buffer<const uint8_t>(launch, GRAYSCALE_RGB),
                     pb_buffer<uint8_t>(launch, GRAYSCALE_GRAY), size[GRAYSCALE_WIDTH],
                     size[GRAYSCALE_HEIGHT], pb_grayscale_weights(launch->problem));
}

} // namespace

PB_KERNEL(grayscale_naive, plan, enqueue);
