#ifndef PB_REFERENCE_TRANSPOSE_H
#define PB_REFERENCE_TRANSPOSE_H

#include <stdint.h>

/* `in` has `height` rows of `width` elements; `out` receives `width` rows of `height`. */
void pb_reference_transpose(const float *in, float *out, int64_t width, int64_t height);

#endif
