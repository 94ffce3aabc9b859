#include "reference/transpose.h"

/* Columns are taken a cache line at a time, or a large matrix would miss the cache at every element. */
enum { BAND = 16 };

void pb_reference_transpose(const float *in, float *out, int64_t width, int64_t height) {
#pragma omp parallel for if (width * height >= 1 << 17)
    for (int64_t first = 0; first < width; first += BAND)
        for (int64_t row = 0; row < height; row++)
            for (int64_t col = first; col < first + BAND && col < width; col++)
                out[col * height + row] = in[row * width + col];
}
