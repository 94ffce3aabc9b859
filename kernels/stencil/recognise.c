/* Finds out which stencil a wrong output is the right answer to: other coefficients, or another boundary. */
#include "kernels/stencil/stencil.h"

#include <math.h>
#include <stdio.h>

/* Two coefficients can be fitted to any two points, so a fit needs a good many more. */
enum { FEWEST_POINTS = 8 };

/* What a boundary point becomes. From ZERO_PADDED on, it is a stencil with made-up neighbours. */
typedef enum Rule { COPIED, ZEROED, ZERO_PADDED, CLAMPED, PERIODIC, MIRRORED, RULES } Rule;

typedef struct Field {
    PbStencil stencil;
    const float *in, *out;
} Field;

static int64_t points(const PbStencil *s) {
    return s->width * s->height * s->depth;
}

static bool on_boundary(const PbStencil *s, int64_t i) {
    return pb_stencil_on_boundary(s, i % s->width, i / s->width % s->height, i / s->width / s->height);
}

/* The point one `step` from point `i`, on an axis of `extent` points that lie `stride` apart. */
static float neighbour(const float *in, int64_t i, int step, int64_t stride, int64_t extent, Rule rule) {
    const int64_t target = i / stride % extent + step;
    if (target >= 0 && target < extent)
        return in[i + step * stride];
    if (rule == PERIODIC)
        return in[i - step * stride * (extent - 1)];
    if (rule == MIRRORED && extent > 1)
        return in[i - step * stride];
    return rule == ZERO_PADDED ? 0 : in[i];
}

static PbStencilPoint apply(const PbStencil *s, const float *in, int64_t i, Rule rule) {
    const int64_t strides[3] = {1, s->width, s->width * s->height};
    const int64_t extents[3] = {s->width, s->height, s->depth};
    float neighbours[6];
    for (int k = 0; k < 6; k++)
        neighbours[k] = neighbour(in, i, k % 2 ? 1 : -1, strides[k / 2], extents[k / 2], rule);
    return pb_reference_stencil_point(s, in[i], neighbours);
}

static bool within(float got, PbStencilPoint point) {
    return fabs(got - point.value) <= point.bound;
}

static bool interior_agrees(const Field *field) {
    const PbStencil *s = &field->stencil;
    for (int64_t i = 0; i < points(s); i++)
        if (!on_boundary(s, i) && !within(field->out[i], apply(s, field->in, i, COPIED)))
            return false;
    return true;
}

static bool boundary_agrees(const Field *field, Rule rule) {
    const PbStencil *s = &field->stencil;
    for (int64_t i = 0; i < points(s); i++) {
        if (!on_boundary(s, i))
            continue;
        const PbStencilPoint constant = {rule == COPIED ? field->in[i] : 0, 0};
        if (!within(field->out[i], rule < ZERO_PADDED ? constant : apply(s, field->in, i, rule)))
            return false;
    }
    return true;
}

/* Least squares over the interior, for out = c0 * centre + c1 * sum. */
static bool fit(const Field *field, double *c0, double *c1) {
    PbStencil sum_only = field->stencil;
    sum_only.c0 = 0;
    sum_only.c1 = 1;
    double cc = 0, cs = 0, ss = 0, co = 0, so = 0;
    int64_t count = 0;
    for (int64_t i = 0; i < points(&sum_only); i++) {
        if (on_boundary(&sum_only, i))
            continue;
        const double centre = field->in[i];
        const double sum = apply(&sum_only, field->in, i, COPIED).value;
        cc += centre * centre;
        cs += centre * sum;
        ss += sum * sum;
        co += centre * field->out[i];
        so += sum * field->out[i];
        count++;
    }
    *c0 = (co * ss - so * cs) / (cc * ss - cs * cs);
    *c1 = (so * cc - co * cs) / (cc * ss - cs * cs);
    return count >= FEWEST_POINTS && fabs(*c0) <= STENCIL_LARGEST_COEFFICIENT &&
           fabs(*c1) <= STENCIL_LARGEST_COEFFICIENT;
}

/* Gives `field` the coefficients with the fewest decimals under which its interior passes. */
static bool find_coefficients(Field *field) {
    double c0 = 0;
    double c1 = 0;
    if (!fit(field, &c0, &c1))
        return false;
    for (int decimals = 0; decimals <= 12; decimals++) {
        const double scale = pow(10, decimals);
        field->stencil.c0 = round(c0 * scale) / scale + 0.0; /* the addition turns -0 into 0 */
        field->stencil.c1 = round(c1 * scale) / scale + 0.0;
        if (interior_agrees(field)) /* without neighbours it is a copy or a blank, not another stencil */
            return field->stencil.c1 != 0;
    }
    return false;
}

/* NULL if the boundary is copied, as it should be, or follows no rule that is known here. */
static const char *other_boundary(const Field *field) {
    static const char *const rules[RULES] = {
        [ZEROED] = "sets boundary points to zero",
        [ZERO_PADDED] = "applies the stencil to boundary points, with zeros outside the grid",
        [CLAMPED] = "applies the stencil to boundary points, with indices clamped to the grid",
        [PERIODIC] = "applies the stencil to boundary points, with indices that wrap around",
        [MIRRORED] = "applies the stencil to boundary points, with the grid mirrored at its faces",
    };
    for (Rule rule = COPIED; rule < RULES; rule++)
        if (boundary_agrees(field, rule))
            return rules[rule];
    return NULL;
}

bool pb_stencil_recognise(const PbWorkload *self, const PbProblem *problem, void *const *host,
                          PbMessage *what) {
    (void)self;
    Field field = {pb_stencil_of(problem), host[STENCIL_IN], host[STENCIL_OUT]};
    const bool other_coefficients = !interior_agrees(&field);
    if (other_coefficients && !find_coefficients(&field))
        return false;
    const char *boundary = other_boundary(&field);
    int length = 0;
    if (boundary)
        length = snprintf(what->text, sizeof what->text,
                          "The kernel %s; they must be copied, or all left unwritten.%s", boundary,
                          other_coefficients ? " " : "");
    if (other_coefficients)
        snprintf(
            what->text + length, sizeof what->text - (size_t)length,
            "The output matches other coefficients: if those are meant, pass --param c0=%.12g --param c1=%.12g",
            field.stencil.c0, field.stencil.c1);
    return boundary || other_coefficients;
}
