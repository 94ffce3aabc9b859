/* Writes a small sparse matrix, which is also a graph, in one of the forms that programs read. */
#ifndef HOST_SPARSE_TEXTS_H
#define HOST_SPARSE_TEXTS_H

#include "bench/base/arena.h"

#include <stdbool.h>
#include <stdint.h>

/* It is symmetric, so it serves whether edges are read one way or both. From the first row, some others are
 * several steps away and some cannot be reached. */
typedef struct SparseSample {
    int rows, entries;
    int64_t spread;     /* as in PbOwnVerdict */
    const bool *is_set; /* rows * rows flags */
} SparseSample;

SparseSample sparse_sample(Arena *arena, int rows);
/* `pattern` is as in PbInputText, and `base` is the number of the first row. */
const char *sparse_text(Arena *arena, const SparseSample *sample, const char *pattern, int base);

#endif
