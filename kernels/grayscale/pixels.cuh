// What the rungs above `naive` share. Rows lie end to end and no pixel needs another, so they take the image
// as one long row, in groups of four pixels: the fewest that fill whole words, three in and one out.
#pragma once

#include "kernels/grayscale/grayscale.h"
#include "kernels/kernel.cuh"

#include <cmath>

namespace {

inline void cover_pixels(const PbProblem *problem, int threads, int groups_a_thread, PbGeometry *geometry) {
    geometry->block = {threads, 1, 1};
    geometry->grid = {pb_ceil_div(pb_grayscale_pixels(problem), int64_t{4} * groups_a_thread * threads), 1,
                      1};
}

// The weights in units of 2^-16, two to a word, as dp2a takes them. Rounding them moves a sum by less than a
// hundredth of a level.
struct FixedWeights {
    uint32_t red_green, blue_none; // for a pixel that starts on an even byte
    uint32_t none_red, green_blue; // and on an odd one

    explicit FixedWeights(PbGrayWeights weights) {
        uint32_t fixed[3];
        for (int i = 0; i < 3; i++)
            fixed[i] = static_cast<uint32_t>(std::fmin(std::round(weights.rgb[i] * 65536), 65535.0F));
        red_green = fixed[0] | fixed[1] << 16;
        blue_none = fixed[2];
        none_red = fixed[0] << 16;
        green_blue = fixed[1] | fixed[2] << 16;
    }

    __device__ uint8_t one_pixel(const uint8_t *rgb) const {
        return static_cast<uint8_t>(
            ((red_green & 0xffff) * rgb[0] + (red_green >> 16) * rgb[1] + blue_none * rgb[2]) >> 16);
    }

    // The words hold RGBR, GBRG and BRGB. dp2a multiplies the low or the high two bytes of one by a pair of
    // weights and adds them to a sum, whose third byte ends as the level.
    __device__ uint32_t four_pixels(uint32_t rgbr, uint32_t gbrg, uint32_t brgb) const {
        const uint32_t first = __dp2a_hi(blue_none, rgbr, __dp2a_lo(red_green, rgbr, 0U));
        const uint32_t second = __dp2a_lo(green_blue, gbrg, __dp2a_hi(none_red, rgbr, 0U));
        const uint32_t third = __dp2a_lo(blue_none, brgb, __dp2a_hi(red_green, gbrg, 0U));
        const uint32_t fourth = __dp2a_hi(green_blue, brgb, __dp2a_lo(none_red, brgb, 0U));
        return __byte_perm(__byte_perm(first, second, 0x62), __byte_perm(third, fourth, 0x62), 0x5410);
    }
};

} // namespace
