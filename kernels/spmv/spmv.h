/* Where spmv keeps its sizes, parameters and buffers, for the workload and its kernels alike. */
#ifndef PB_SPMV_H
#define PB_SPMV_H

#include "kernels/contract.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { SPMV_ROWS };
enum { SPMV_MATRIX, SPMV_FORMAT };
enum { SPMV_CSR, SPMV_COO, SPMV_ELL, SPMV_ELL_ROWS, SPMV_JDS, SPMV_JDS_LENGTHS };
enum { SPMV_NONZEROS, SPMV_COLUMN_COUNT, SPMV_LONGEST_ROW }; /* PbProblem.count */
/* The first holds CSR's offsets, the row of each entry in COO, or the length of each row in ELL. */
enum { SPMV_ROW_INDEX, SPMV_COLUMNS, SPMV_VALUES, SPMV_X, SPMV_Y, SPMV_BUFFERS };
/* In JDS the first holds the rows from the longest to the shortest, and these come before y. */
enum { SPMV_DIAGONALS = SPMV_Y, SPMV_SORTED_LENGTHS };

static inline bool pb_spmv_is_ell(const PbProblem *problem) {
    return problem->param[SPMV_FORMAT].number == SPMV_ELL ||
           problem->param[SPMV_FORMAT].number == SPMV_ELL_ROWS;
}

static inline bool pb_spmv_is_jds(const PbProblem *problem) {
    return problem->param[SPMV_FORMAT].number >= SPMV_JDS;
}

typedef struct PbSparseShape {
    int64_t rows, columns, nonzeros, longest_row;
} PbSparseShape;

/* From the problem's counts, or if those are not set yet, by going through its rows. */
PbSparseShape pb_spmv_shape(const PbProblem *problem);

#ifdef __cplusplus
}
#endif
#endif
