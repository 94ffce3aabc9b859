// What every blur kernel is told about its problem.
#pragma once

#include "kernels/blur/blur.h"
#include "kernels/kernel.cuh"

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
