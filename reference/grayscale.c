#include "reference/grayscale.h"

void pb_reference_grayscale(const uint8_t *rgb, uint8_t *gray, int64_t pixels, const float weights[3]) {
#pragma omp parallel for if (pixels >= 1 << 17)
    for (int64_t i = 0; i < pixels; i++)
        gray[i] = pb_reference_gray_level(rgb[3 * i], rgb[3 * i + 1], rgb[3 * i + 2], weights);
}
