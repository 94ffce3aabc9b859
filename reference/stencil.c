#include "reference/stencil.h"

#include <float.h>
#include <math.h>

/* In any order of summation a term is rounded at most eight times: its coefficient, its product and six
 * additions. The hundredth covers the products of those errors, and FLT_MIN any underflow. */
static float error_bound(double sum_of_magnitudes) {
    return (float)(8.01 * 0x1p-24 * sum_of_magnitudes) + FLT_MIN;
}

PbStencilPoint pb_reference_stencil_point(const PbStencil *s, float centre, const float neighbours[6]) {
    double sum = 0;
    double magnitudes = 0;
    for (int i = 0; i < 6; i++) {
        sum += neighbours[i];
        magnitudes += fabsf(neighbours[i]);
    }
    return (PbStencilPoint){s->c0 * centre + s->c1 * sum,
                            error_bound(fabs(s->c0 * centre) + fabs(s->c1) * magnitudes)};
}

void pb_reference_stencil(const PbStencil *s, const float *in, double *out, float *bound) {
    const int64_t row = s->width;
    const int64_t plane = s->width * s->height;
#pragma omp parallel for collapse(2) if (plane * s->depth >= 1 << 16)
    for (int64_t z = 0; z < s->depth; z++)
        for (int64_t y = 0; y < s->height; y++)
            for (int64_t x = 0; x < s->width; x++) {
                const int64_t i = z * plane + y * row + x;
                PbStencilPoint point = {in[i], 0};
                if (!pb_stencil_on_boundary(s, x, y, z)) {
                    const float neighbours[6] = {in[i - 1],   in[i + 1],     in[i - row],
                                                 in[i + row], in[i - plane], in[i + plane]};
                    point = pb_reference_stencil_point(s, in[i], neighbours);
                }
                out[i] = point.value;
                bound[i] = point.bound;
            }
}
