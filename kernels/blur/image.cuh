// What every blur kernel is told about its problem.
#pragma once

#include "kernels/blur/blur.h"
#include "kernels/kernel.cuh"

namespace {

constexpr int WARP = 32;

struct BlurImage {
    const uint8_t *input;
    uint8_t *output;
    int width, height, channels, radius;
};

inline BlurImage blur_image(const PbLaunch *launch) {
    const PbBlurShape shape = pb_blur_shape(launch->problem);
    return {pb_buffer<const uint8_t>(launch, PB_BLUR_INPUT),
            pb_buffer<uint8_t>(launch, PB_BLUR_OUTPUT),
            static_cast<int>(shape.width),
            static_cast<int>(shape.height),
            static_cast<int>(shape.channels),
            static_cast<int>(shape.radius)};
}

// How many of centre - radius .. centre + radius lie in 0 .. size - 1.
__device__ inline int count_inside(int centre, int radius, int size) {
    return min(radius, centre) + 1 + min(radius, size - 1 - centre);
}

// The divisor of a pixel's mean.
__device__ inline unsigned patch_pixels(const BlurImage &image, int col, int row) {
    return count_inside(col, image.radius, image.width) * count_inside(row, image.radius, image.height);
}

__device__ inline int64_t sample_index(const BlurImage &image, int col, int row, int channel) {
    return (int64_t{row} * image.width + col) * image.channels + channel;
}

} // namespace
