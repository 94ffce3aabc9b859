#ifndef PB_REFERENCE_STENCIL_H
#define PB_REFERENCE_STENCIL_H

#include <stdbool.h>
#include <stdint.h>

typedef struct PbStencil {
    int64_t width, height, depth;
    double c0, c1;
} PbStencil;

/* A point of the answer in FP64, and how far from it an FP32 kernel may be. */
typedef struct PbStencilPoint {
    double value;
    float bound;
} PbStencilPoint;

static inline bool pb_stencil_on_boundary(const PbStencil *s, int64_t x, int64_t y, int64_t z) {
    return x == 0 || x == s->width - 1 || y == 0 || y == s->height - 1 || z == 0 || z == s->depth - 1;
}

/* c0 * centre + c1 * (the sum of the neighbours). */
PbStencilPoint pb_reference_stencil_point(const PbStencil *s, float centre, const float neighbours[6]);

/* That at every point inside the grid. Boundary points are copied, and have a bound of zero. */
void pb_reference_stencil(const PbStencil *s, const float *in, double *out, float *bound);

#endif
