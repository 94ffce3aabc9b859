/* Arrays as numpy.save writes them: any real or integer type, either byte order, C or Fortran order. */
#ifndef DECLARED_NPY_H
#define DECLARED_NPY_H

#include "bench/base/text.h"

enum { NPY_MAX_RANK = 8, NPY_MAX_BYTES = 1 << 30 };

typedef struct NpyArray {
    Text file;     /* empty if there is no array */
    size_t offset; /* of the first element */
    char kind;     /* 'f', 'i' or 'u' */
    int item_bytes;
    bool big_endian, fortran_order;
    int rank;
    int64_t shape[NPY_MAX_RANK];
    int64_t count;
} NpyArray;

/* A failure is an EXIT_INPUT that names the file, and leaves `array` empty. */
bool npy_read(const char *path, NpyArray *array, Error *error);
void npy_free(NpyArray *array);

/* Element `index` in row-major order. */
double npy_at(const NpyArray *array, int64_t index);

#endif
