/* C (m x n) = A (m x k) times B (k x n), all row-major. Each function is false if memory ran out. */
#ifndef PB_REFERENCE_MATMUL_H
#define PB_REFERENCE_MATMUL_H

#include <stdbool.h>
#include <stdint.h>

typedef struct PbFactors {
    int64_t m, n, k;
    const void *a, *b;
    bool bf16; /* the elements are the upper halves of floats; otherwise they are floats */
} PbFactors;

/* c[i][j] = the sum over l of a[i][l] * b[l][j], in FP64, where each product is exact. */
bool pb_reference_matmul(const PbFactors *factors, double *c);

/* The same in half the time, for integers of magnitude 256 or less, whose short sums are exact in FP32. */
bool pb_reference_matmul_integers(const PbFactors *factors, double *c);

/* sums[i][j] = the sum over l of |a[i][l] * b[l][j]|, to about six digits: the scale of rounding errors. */
bool pb_reference_matmul_magnitudes(const PbFactors *factors, float *sums);

#endif
