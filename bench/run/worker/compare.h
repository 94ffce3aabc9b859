/* A kernel's output against the reference, element by element. NaN never passes. */
#ifndef RUN_WORKER_COMPARE_H
#define RUN_WORKER_COMPARE_H

#include "bench/run/worker/dataset.h"

/* One output buffer of a dataset, and the rules for comparing it. */
typedef struct Output {
    const PbBuffer *buffer;
    const void *got;
    PbExpected expected;
    int rank;         /* how many of the three dimensions the workload uses */
    bool skip_border; /* compare the interior only */
} Output;

typedef struct Comparison {
    int64_t wrong;
    int64_t first, worst; /* indices, if any is wrong */
    int64_t off_by_one;
    double max_abs, squared_error, squared_value; /* over the elements that are finite */
} Comparison;

Output output_of(const Dataset *dataset, int buffer);
Comparison output_compare(const Output *output);

double output_got(const Output *output, int64_t index);
double output_expected(const Output *output, int64_t index);
/* Whether `got` would pass at this index. */
bool output_accepts(const Output *output, int64_t index, double got);

PbDim3 output_position(const Output *output, int64_t index);
/* The number of elements between this one and the nearest face of the array. */
int64_t output_depth(const Output *output, PbDim3 at);

bool element_is_fill(const PbBuffer *buffer, const void *data, int64_t index, int byte);
/* Whether the whole border still holds the byte that it was filled with. */
bool output_border_is_fill(const Output *output, int byte);

#endif
