#include "reference/vecadd.h"

void pb_reference_vecadd(const float *a, const float *b, float *c, int64_t n) {
#pragma omp parallel for if (n >= 1 << 18)
    for (int64_t i = 0; i < n; i++)
        c[i] = a[i] + b[i];
}
