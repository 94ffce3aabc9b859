/* Box blur of an 8-bit image with interleaved channels. */
#ifndef PB_REFERENCE_BLUR_H
#define PB_REFERENCE_BLUR_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct PbBlurShape {
    int64_t width, height, channels, radius;
} PbBlurShape;

/* Each sample becomes the mean, truncated, of its channel over those pixels of the (2 radius + 1)^2 patch
 * around it that lie inside the image. False if it ran out of memory. */
bool pb_reference_blur(PbBlurShape shape, const uint8_t *input, uint8_t *output);

#ifdef __cplusplus
}
#endif
#endif
