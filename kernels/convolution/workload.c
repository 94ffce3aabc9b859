/* The convolution workload: a filter slid over an image, or over one row. */
#include "kernels/common/arrays.h"
#include "kernels/convolution/convolution.h"

#include <stdlib.h>

/* Products of small integers are at most 16, so a sum of this many is exact in FP32. */
enum { MAX_TAPS = 1 << 20, MAX_SIDE = 16383 };

static const char *const borders[] = {"zero", "valid", "clamp", NULL};
static const char *const dtypes[] = {"f32", "i32", NULL};

static const PbParam params[] = {
    [CONVOLUTION_RADIUS] = {.name = "radius",
                            .summary = "the filter is 2 radius + 1 cells square",
                            .kind = PB_INTEGER,
                            .fallback = {.number = 2},
                            .max = (MAX_SIDE - 1) * 0.5},
    [CONVOLUTION_BORDER] = {.name = "border",
                            .summary = "cells outside are 0, never needed, or the nearest inside",
                            .kind = PB_CHOICE,
                            .fallback = {.text = "zero"},
                            .choices = borders},
    [CONVOLUTION_DTYPE] = {.name = "dtype",
                           .summary = "the type of all three arrays",
                           .kind = PB_CHOICE,
                           .fallback = {.text = "f32"},
                           .choices = dtypes,
                           .quiet = true,
                           .rare = true},
    [CONVOLUTION_DIMS] = {.name = "dims",
                          .summary = "with 1, the input and the filter are each one row",
                          .kind = PB_INTEGER,
                          .fallback = {.number = 2},
                          .min = 1,
                          .max = 2,
                          .quiet = true,
                          .rare = true},
    [CONVOLUTION_FILTER_WIDTH] = {.name = "filter_width",
                                  .summary = "unless 0, the filter's columns, whatever the radius",
                                  .kind = PB_INTEGER,
                                  .max = MAX_SIDE,
                                  .quiet = true,
                                  .rare = true},
    [CONVOLUTION_FILTER_HEIGHT] = {.name = "filter_height",
                                   .summary = "unless 0, the filter's rows, whatever the radius",
                                   .kind = PB_INTEGER,
                                   .max = MAX_SIDE,
                                   .quiet = true,
                                   .rare = true},
    [CONVOLUTION_FLIPPED] = {.name = "flipped",
                             .summary = "with 1, the filter is turned back to front, as in mathematics",
                             .kind = PB_INTEGER,
                             .max = 1,
                             .quiet = true,
                             .rare = true,
                             .is_for_own_kernels = true},
    [CONVOLUTION_OUTSIDE] = {.name = "outside",
                             .summary = "what a cell outside the input counts as, under the border `zero`",
                             .kind = PB_INTEGER,
                             .max = 1,
                             .quiet = true,
                             .rare = true,
                             .is_for_own_kernels = true},
};

static PbType type_of(const PbProblem *problem) {
    return problem->param[CONVOLUTION_DTYPE].number == CONVOLUTION_I32 ? PB_I32 : PB_F32;
}

static bool is_exact(const PbProblem *problem) {
    return problem->family == PB_TERMS_INTEGERS || type_of(problem) == PB_I32;
}

static bool validate(const PbWorkload *self, const PbProblem *problem, PbMessage *why) {
    if (!pb_check_elements(
            self, (double)problem->size[CONVOLUTION_WIDTH] * (double)problem->size[CONVOLUTION_HEIGHT], why))
        return false;
    const PbConvolution shape = pb_convolution_of(problem);
    if (problem->param[CONVOLUTION_DIMS].number == 1 && shape.height != 1)
        return pb_refuse(why, "with dims=1 the height must be 1, as in the size %dx1", shape.width);
    if (shape.filter_width * shape.filter_height > MAX_TAPS)
        return pb_refuse(why, "the filter may have at most 2^20 cells");
    return (shape.output_width > 0 && shape.output_height > 0) ||
           pb_refuse(why, "under a valid border the filter, %dx%d, must fit in the input, %dx%d",
                     shape.filter_width, shape.filter_height, shape.width, shape.height);
}

static void admit(const PbWorkload *self, PbProblem *problem) {
    (void)self;
    int64_t *size = problem->size;
    if (problem->param[CONVOLUTION_DIMS].number == 1)
        size[CONVOLUTION_HEIGHT] = 1;
    if (problem->param[CONVOLUTION_BORDER].number == CONVOLUTION_VALID) {
        size[CONVOLUTION_WIDTH] =
            pb_max(size[CONVOLUTION_WIDTH], pb_filter_side(problem, CONVOLUTION_FILTER_WIDTH));
        size[CONVOLUTION_HEIGHT] =
            pb_max(size[CONVOLUTION_HEIGHT], pb_filter_side(problem, CONVOLUTION_FILTER_HEIGHT));
    }
}

static int buffers(const PbWorkload *self, const PbProblem *problem, PbBuffer *buffer) {
    (void)self;
    const PbConvolution shape = pb_convolution_of(problem);
    buffer[CONVOLUTION_INPUT] = pb_array("input", PB_INPUT, type_of(problem), shape.width);
    buffer[CONVOLUTION_INPUT].extent.y = shape.height;
    buffer[CONVOLUTION_FILTER] = pb_array("filter", PB_INPUT, type_of(problem), shape.filter_width);
    buffer[CONVOLUTION_FILTER].extent.y = shape.filter_height;
    buffer[CONVOLUTION_OUTPUT] = pb_array("output", PB_OUTPUT, type_of(problem), shape.output_width);
    buffer[CONVOLUTION_OUTPUT].extent.y = pb_max(shape.output_height, 1);
    buffer[CONVOLUTION_OUTPUT].tolerance = PB_BOUNDED;
    buffer[CONVOLUTION_OUTPUT].border = pb_max(shape.left, shape.top);
    return CONVOLUTION_BUFFERS;
}

static PbCost cost(const PbWorkload *self, const PbProblem *problem) {
    (void)self;
    const PbConvolution shape = pb_convolution_of(problem);
    const double outputs = (double)shape.output_width * shape.output_height;
    const double rows_used = (double)pb_min(shape.filter_height, shape.height);
    return (PbCost){.flops = 2 * outputs * shape.filter_width * rows_used,
                    .bytes = 4 * (outputs + (double)shape.width * shape.height),
                    .steps = outputs * shape.filter_width * shape.filter_height};
}

/* Integer inputs are kept small, so that the reference can hold them exactly as floats. */
static void fill(const PbWorkload *self, const PbProblem *problem, PbDraw draw, void *const *host) {
    PbBuffer buffer[CONVOLUTION_BUFFERS];
    buffers(self, problem, buffer);
    for (int i = CONVOLUTION_INPUT; i <= CONVOLUTION_FILTER; i++)
        pb_fill_terms(buffer[i].type, host[i], pb_buffer_elements(&buffer[i]), is_exact(problem),
                      pb_sequence(draw, i));
}

/* A copy in FP32, back to front if `reversed`; NULL if memory ran out. */
static float *as_floats(PbType type, const void *data, int64_t count, bool reversed) {
    float *copy = malloc((size_t)count * sizeof *copy);
    for (int64_t i = 0; copy && i < count; i++)
        copy[i] = (float)pb_load(type, data, reversed ? count - 1 - i : i);
    return copy;
}

/* Computes the expected output and its error bound. No input exceeds 1, so no partial sum exceeds the sum of
 * the filter's absolute values. */
static bool convolve(const PbProblem *problem, void *const *host, PbExpected expected) {
    const PbConvolution shape = pb_convolution_of(problem);
    const PbType type = type_of(problem);
    const int taps = shape.filter_width * shape.filter_height;
    const int64_t outputs = (int64_t)shape.output_width * shape.output_height;
    float *filter =
        as_floats(type, host[CONVOLUTION_FILTER], taps, problem->param[CONVOLUTION_FLIPPED].number != 0);
    float *copy = type == PB_F32
                      ? NULL
                      : as_floats(type, host[CONVOLUTION_INPUT], (int64_t)shape.width * shape.height, false);
    const float *input = type == PB_F32 ? host[CONVOLUTION_INPUT] : copy;
    const bool ready = filter && input;
    if (ready) {
        pb_reference_convolution(shape, input, filter, expected.value);
        if (problem->param[CONVOLUTION_OUTSIDE].number != 0 && !shape.clamp)
            pb_reference_add_outside(shape, filter, problem->param[CONVOLUTION_OUTSIDE].number,
                                     expected.value);
        double scale = 0;
        for (int i = 0; i < taps; i++)
            scale += fabsf(filter[i]);
        const float bound = is_exact(problem) ? 0 : pb_sum_bound(type, taps, scale);
#pragma omp parallel for if (outputs >= PB_PARALLEL_FROM)
        for (int64_t i = 0; i < outputs; i++)
            expected.bound[i] = bound;
    }
    free(filter), free(copy);
    return ready;
}

static bool reference(const PbWorkload *self, const PbProblem *problem, PbDraw draw, void *const *host,
                      const PbExpected *expected) {
    (void)self, (void)draw;
    return convolve(problem, host, expected[CONVOLUTION_OUTPUT]);
}

static bool solves(const PbProblem *problem, void *const *host) {
    const PbConvolution shape = pb_convolution_of(problem);
    const size_t outputs = (size_t)shape.output_width * (size_t)shape.output_height;
    const PbExpected expected = {malloc(outputs * sizeof(double)), malloc(outputs * sizeof(float))};
    bool same = outputs > 4 && expected.value && expected.bound && convolve(problem, host, expected);
    for (int64_t i = 0; same && i < (int64_t)outputs; i++)
        same = pb_within_bound(expected, i, pb_load(type_of(problem), host[CONVOLUTION_OUTPUT], i));
    free(expected.value), free(expected.bound);
    return same;
}

static bool recognise(const PbWorkload *self, const PbProblem *problem, void *const *host, PbMessage *what) {
    PbProblem turned = *problem;
    const bool should_flip = problem->param[CONVOLUTION_FLIPPED].number != 0;
    turned.param[CONVOLUTION_FLIPPED].number = !should_flip;
    if (solves(&turned, host))
        return !pb_refuse(
            what,
            should_flip
                ? "it does not flip the filter"
                : "it flips the filter, as mathematics does and the book does not; --param flipped=1 asks for that");
    /* Tries the other border rules. A valid border has the smallest output, so if that was asked for, the
     * buffer is too small to hold another rule's answer. */
    const int asked = (int)problem->param[CONVOLUTION_BORDER].number;
    for (int border = 0; asked != CONVOLUTION_VALID && borders[border]; border++) {
        PbProblem other = *problem;
        other.param[CONVOLUTION_BORDER].number = border;
        if (border != asked && validate(self, &other, what) && solves(&other, host))
            return !pb_refuse(what, "it has the border that --param border=%s asks for", borders[border]);
    }
    return false;
}

static bool diagnose(const PbWorkload *self, const PbProblem *problem, void *const *host,
                     const PbExpected *expected, int64_t first, PbMistake *mistake) {
    (void)self, (void)host, (void)expected;
    const PbConvolution shape = pb_convolution_of(problem);
    const int row = (int)(first / shape.output_width), column = (int)(first % shape.output_width);
    const int top = row - shape.top, left = column - shape.left;
    const int bottom = top + shape.filter_height - 1, right = left + shape.filter_width - 1;
    const bool inside =
        left >= 0 && right < shape.width && (shape.height == 1 || (top >= 0 && bottom < shape.height));
    mistake->hint =
        inside
            ? "Check which filter cell meets which input cell, and that a tile's halo is loaded in full before it is used."
            : "Check the test for cells outside the input on all four sides, and then which filter cell meets which input cell.";
    pb_refuse(&mistake->what,
              "At the first wrong cell the filter covers rows %d to %d and columns %d to %d, %s the input",
              top, bottom, left, right, inside ? "all inside" : "partly outside");
    return true;
}

static const PbVariant variants[] = {
    {.name = "naive",
     .symbol = "convolution_naive",
     .idea = "one thread a cell reads its patch and the filter",
     .flags = PB_ANY_ALIGNMENT},
    {.name = "constant",
     .symbol = "convolution_constant",
     .idea = "the filter is in constant memory, and its size is compiled in",
     .flags = PB_ANY_ALIGNMENT,
     .when = "dtype=f32"},
    {.name = "tiled",
     .symbol = "convolution_tiled",
     .idea = "a block fetches its cells and their halo into shared memory",
     .flags = PB_ANY_ALIGNMENT,
     .when = "dtype=f32"},
    {.name = "cached",
     .symbol = "convolution_cached",
     .idea = "the tile has no halo, which is left to the cache",
     .flags = PB_ANY_ALIGNMENT,
     .when = "dtype=f32"},
    {.name = "tuned",
     .symbol = "convolution_tuned",
     .idea = "a patch of 2 x 16 cells a thread, in registers",
     .flags = PB_OWN_BLOCK | PB_ANY_ALIGNMENT | PB_NOT_MODELLED,
     .when = "dtype=f32"},
    {.name = "npp",
     .symbol = "convolution_npp",
     .idea = "nppiFilterBorder",
     .flags = PB_OWN_BLOCK | PB_VENDOR | PB_GPU_ONLY | PB_INTERIOR_ONLY,
     .when = "dtype=f32"},
};

static const char *const aliases[] = {"conv", "conv2d", "convolve", NULL};

const PbWorkload pb_workload_convolution = {
    .name = "convolution",
    .summary = "a square filter slid over an FP32 image, or over one row",
    .aliases = aliases,
    .size_count = 2,
    .size_keys = {"width", "height"},
    .axes = {CONVOLUTION_WIDTH, CONVOLUTION_HEIGHT, PB_NO_AXIS},
    .param_count = PB_COUNT(params),
    .params = params,
    .variant_count = PB_COUNT(variants),
    .variants = variants,
    .default_sizes = {256, 1024, 4096},
    .default_blocks = {{32, 8, 1}, {16, 16, 1}, {32, 32, 1}},
    .family_count = PB_TERM_FAMILIES,
    .families = pb_term_families,
    .validate = validate,
    .admit = admit,
    .buffers = buffers,
    .cost = cost,
    .fill = fill,
    .reference = reference,
    .recognise = recognise,
    .diagnose = diagnose,
};
