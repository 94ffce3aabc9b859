#ifndef PB_REFERENCE_GRAYSCALE_H
#define PB_REFERENCE_GRAYSCALE_H

#include <stdint.h>

/* The weighted sum of red, green and blue in FP32, truncated. The sum must lie in [0, 256). */
static inline uint8_t pb_reference_gray_level(uint8_t r, uint8_t g, uint8_t b, const float weights[3]) {
    return (uint8_t)(weights[0] * (float)r + weights[1] * (float)g + weights[2] * (float)b);
}

/* Three bytes a pixel to one. */
void pb_reference_grayscale(const uint8_t *rgb, uint8_t *gray, int64_t pixels, const float weights[3]);

#endif
