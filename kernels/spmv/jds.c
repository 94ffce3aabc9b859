#include "kernels/spmv/jds.h"

#include <string.h>

static int length_of(const PbCsr *matrix, int row) {
    return matrix->offsets[row + 1] - matrix->offsets[row];
}

/* A counting sort. It leaves in `counts[k]` the number of rows with at least k entries. */
static void sort_rows(const PbCsr *matrix, int longest, int *counts, int *order) {
    memset(counts, 0, (size_t)(longest + 1) * sizeof *counts);
    for (int row = 0; row < matrix->rows; row++)
        if (length_of(matrix, row) > 0)
            counts[length_of(matrix, row) - 1]++;
    for (int k = longest; k-- > 0;)
        counts[k] += counts[k + 1];
    for (int row = 0; row < matrix->rows; row++)
        order[counts[length_of(matrix, row)]++] = row;
}

void pb_jds_write(const PbProblem *problem, const PbCsr *matrix, void *const *host) {
    const int longest = (int)pb_spmv_shape(problem).longest_row;
    int *order = host[SPMV_ROW_INDEX], *starts = host[SPMV_DIAGONALS], *columns = host[SPMV_COLUMNS];
    float *values = host[SPMV_VALUES];
    sort_rows(matrix, longest, starts, order);
    starts[0] = 0;
    for (int k = 0; k < longest; k++)
        starts[k + 1] += starts[k];
    columns[0] = 0, values[0] = 0; /* the one element of an empty array */
    for (int place = 0; place < matrix->rows; place++) {
        const int begin = matrix->offsets[order[place]], length = length_of(matrix, order[place]);
        for (int k = 0; k < length; k++) {
            columns[starts[k] + place] = matrix->indices[begin + k];
            values[starts[k] + place] = matrix->values[begin + k];
        }
        if (problem->param[SPMV_FORMAT].number == SPMV_JDS_LENGTHS)
            ((int *)host[SPMV_SORTED_LENGTHS])[place] = length;
    }
}

void pb_jds_read(const PbProblem *problem, void *const *host, const PbCsr *matrix) {
    const int longest = (int)pb_spmv_shape(problem).longest_row;
    const int *order = host[SPMV_ROW_INDEX], *starts = host[SPMV_DIAGONALS], *columns = host[SPMV_COLUMNS];
    const float *values = host[SPMV_VALUES];
    memset(matrix->offsets, 0, (size_t)(matrix->rows + 1) * sizeof *matrix->offsets);
    for (int k = 0; k < longest; k++)
        for (int place = 0; place < starts[k + 1] - starts[k]; place++)
            matrix->offsets[order[place] + 1]++;
    for (int row = 0; row < matrix->rows; row++)
        matrix->offsets[row + 1] += matrix->offsets[row];
    for (int k = 0; k < longest; k++)
        for (int place = 0; place < starts[k + 1] - starts[k]; place++) {
            matrix->indices[matrix->offsets[order[place]] + k] = columns[starts[k] + place];
            matrix->values[matrix->offsets[order[place]] + k] = values[starts[k] + place];
        }
}
