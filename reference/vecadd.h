#ifndef PB_REFERENCE_VECADD_H
#define PB_REFERENCE_VECADD_H

#include <stdint.h>

/* c = a + b. One rounding an element, so every right kernel gives these very bits. */
void pb_reference_vecadd(const float *a, const float *b, float *c, int64_t n);

#endif
