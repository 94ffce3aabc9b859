/* The spmv workload: y = A x for a sparse matrix A. */
#include "kernels/common/arrays.h"
#include "kernels/common/csr.h"
#include "kernels/common/matrix_market.h"
#include "kernels/spmv/jds.h"
#include "kernels/spmv/patterns.h"
#include "kernels/spmv/spmv.h"
#include "reference/spmv.h"

#include <float.h>
#include <inttypes.h>
#include <stdlib.h>

static const char *const matrices[] = {"stencil5", "stencil27", "uniform", "powerlaw", NULL};
static const char *const formats[] = {"csr", "coo", "ell", "ell_rows", "jds", "jds_lengths", NULL};

/* The most non-zeros that each of those matrices has in an average row. */
static const int most_per_row[] = {5, 27, 32, 32};

static const PbParam params[] = {
    [SPMV_MATRIX] = {.name = "matrix",
                     .summary = "where the non-zeros lie",
                     .kind = PB_CHOICE,
                     .fallback = {.text = "stencil5"},
                     .choices = matrices,
                     .replaced_by_input = true},
    [SPMV_FORMAT] = {.name = "format",
                     .summary = "in which a kernel is given the matrix",
                     .kind = PB_CHOICE,
                     .fallback = {.text = "csr"},
                     .choices = formats,
                     .quiet = true,
                     .rare = true},
};

enum { RANDOM, INTEGERS, IRREGULAR, EMPTY_ROWS, ONE_FULL_ROW, FEW_ENTRIES };

/* All but the first have small integers as their values, and so an exact answer. */
static const PbFamily families[] = {
    [RANDOM] = {"random", "random numbers in the matrix that is timed"},
    [INTEGERS] = {"integers", "small integers, whose products add up exactly"},
    [IRREGULAR] = {"irregular", "rows of very different lengths"},
    [EMPTY_ROWS] = {"empty_rows", "a matrix with many empty rows"},
    [ONE_FULL_ROW] = {"one_full_row", "a matrix in which one row has every column"},
    [FEW_ENTRIES] = {"few_entries", "a matrix with far fewer non-zeros than rows"},
};

static int format_of(const PbProblem *problem) {
    return (int)problem->param[SPMV_FORMAT].number;
}

/* The index of the output's buffer, which is the last. */
static int y_of(const PbProblem *problem) {
    return SPMV_Y + pb_spmv_is_jds(problem) + (format_of(problem) == SPMV_JDS_LENGTHS);
}

static PbPattern pattern_of(const PbProblem *problem) {
    const int kind = problem->family >= IRREGULAR ? PB_POWERLAW + problem->family - IRREGULAR
                                                  : (int)problem->param[SPMV_MATRIX].number;
    return pb_pattern((PbPatternKind)kind, (int)problem->size[SPMV_ROWS]);
}

PbSparseShape pb_spmv_shape(const PbProblem *problem) {
    const int64_t rows = problem->size[SPMV_ROWS], *count = problem->count;
    if (problem->counted)
        return (PbSparseShape){rows, count[SPMV_COLUMN_COUNT], count[SPMV_NONZEROS], count[SPMV_LONGEST_ROW]};
    const PbPattern pattern = pattern_of(problem);
    int64_t nonzeros = 0, longest = 0;
#pragma omp parallel for reduction(+ : nonzeros) reduction(max : longest) if (rows >= PB_PARALLEL_FROM)
    for (int row = 0; row < pattern.rows; row++) {
        const int length = pb_pattern_row(pattern, row, 0, NULL);
        nonzeros += length;
        longest = pb_max(longest, length);
    }
    return (PbSparseShape){rows, rows, nonzeros, longest};
}

/* The length of `columns` and `values`, which in ELL includes the padding. */
static int64_t stored_entries(const PbProblem *problem, PbSparseShape shape) {
    return pb_spmv_is_ell(problem) ? shape.rows * shape.longest_row : shape.nonzeros;
}

static bool set_counts(PbProblem *problem, PbSparseShape shape, PbMessage *why) {
    problem->count[SPMV_NONZEROS] = shape.nonzeros;
    problem->count[SPMV_COLUMN_COUNT] = shape.columns;
    problem->count[SPMV_LONGEST_ROW] = shape.longest_row;
    problem->counted = true;
    return stored_entries(problem, shape) <= PB_MAX_ELEMENTS ||
           pb_refuse(why, "the matrix takes %" PRId64 " entries as %s, and the limit is 2^30",
                     stored_entries(problem, shape), formats[format_of(problem)]);
}

static bool count(const PbWorkload *self, PbProblem *problem, PbDraw draw, PbMessage *why) {
    (void)self, (void)draw;
    return set_counts(problem, pb_spmv_shape(problem), why);
}

static bool read_input(const PbWorkload *self, const char *path, PbProblem *problem, PbMessage *why) {
    (void)self;
    PbCsr *matrix = pb_matrix_market_read(path, false, why);
    if (!matrix)
        return false;
    PbSparseShape shape = {matrix->rows, matrix->columns, matrix->offsets[matrix->rows], 0};
    for (int row = 0; row < matrix->rows; row++)
        shape.longest_row = pb_max(shape.longest_row, matrix->offsets[row + 1] - matrix->offsets[row]);
    if (!set_counts(problem, shape, why)) {
        free(matrix);
        return false;
    }
    problem->size[SPMV_ROWS] = shape.rows;
    problem->input = matrix;
    return true;
}

static double most_nonzeros(const PbProblem *problem) {
    return (double)problem->size[SPMV_ROWS] * most_per_row[(int)problem->param[SPMV_MATRIX].number];
}

static bool validate(const PbWorkload *self, const PbProblem *problem, PbMessage *why) {
    (void)self;
    return most_nonzeros(problem) <= PB_MAX_ELEMENTS ||
           pb_refuse(why, "spmv takes at most 2^30 non-zeros, and this may have %.3g",
                     most_nonzeros(problem));
}

static int buffers(const PbWorkload *self, const PbProblem *problem, PbBuffer *buffer) {
    (void)self;
    static const char *const names[] = {"row_offsets", "row_indices", "row_lengths",
                                        "row_lengths", "row_order",   "row_order"};
    const PbSparseShape shape = pb_spmv_shape(problem);
    const int64_t lengths[] = {shape.rows + 1, shape.nonzeros, shape.rows,
                               shape.rows,     shape.rows,     shape.rows};
    buffer[SPMV_ROW_INDEX] =
        pb_array(names[format_of(problem)], PB_INPUT, PB_I32, lengths[format_of(problem)]);
    buffer[SPMV_COLUMNS] = pb_array("columns", PB_INPUT, PB_I32, stored_entries(problem, shape));
    buffer[SPMV_VALUES] = pb_array("values", PB_INPUT, PB_F32, stored_entries(problem, shape));
    buffer[SPMV_X] = pb_array("x", PB_INPUT, PB_F32, shape.columns);
    if (pb_spmv_is_jds(problem))
        buffer[SPMV_DIAGONALS] = pb_array("diagonal_starts", PB_INPUT, PB_I32, shape.longest_row + 1);
    if (format_of(problem) == SPMV_JDS_LENGTHS)
        buffer[SPMV_SORTED_LENGTHS] = pb_array("sorted_lengths", PB_INPUT, PB_I32, shape.rows);
    const int y = y_of(problem);
    buffer[y] = pb_array("y", PB_OUTPUT, PB_F32, shape.rows);
    buffer[y].tolerance = PB_BOUNDED;
    return y + 1;
}

/* Every format is credited with the bytes of CSR. */
static PbCost cost(const PbWorkload *self, const PbProblem *problem) {
    (void)self;
    const double rows = (double)problem->size[SPMV_ROWS];
    const double columns = problem->counted ? (double)problem->count[SPMV_COLUMN_COUNT] : rows;
    const double nonzeros = problem->counted ? (double)problem->count[SPMV_NONZEROS] : most_nonzeros(problem);
    return (PbCost){.flops = 2 * nonzeros,
                    .bytes = 8 * nonzeros + 8 * rows + 4 * columns,
                    .steps = 4 * nonzeros + 200 * rows,
                    .items = nonzeros};
}

static int row_length(const PbProblem *problem, PbPattern pattern, int row) {
    const PbCsr *file = problem->input;
    return file ? file->offsets[row + 1] - file->offsets[row] : pb_pattern_row(pattern, row, 0, NULL);
}

/* The matrix of a draw as CSR. `matrix` has room for it. */
static void make_csr(const PbProblem *problem, PbDraw draw, PbCsr matrix) {
    const PbCsr *file = problem->input;
    const PbPattern pattern = pattern_of(problem);
    matrix.offsets[0] = 0;
    for (int row = 0; row < matrix.rows; row++)
        matrix.offsets[row + 1] = matrix.offsets[row] + row_length(problem, pattern, row);
    const int nonzeros = matrix.offsets[matrix.rows];
    matrix.indices[0] = 0, matrix.values[0] = 0; /* the one element of an empty array */
    if (file) {
        memcpy(matrix.indices, file->indices, (size_t)nonzeros * sizeof(int));
        memcpy(matrix.values, file->values, (size_t)nonzeros * sizeof(float));
        return;
    }
#pragma omp parallel for schedule(dynamic, 4096) if (nonzeros >= PB_PARALLEL_FROM)
    for (int row = 0; row < matrix.rows; row++)
        pb_pattern_row(pattern, row, pb_sequence(draw, SPMV_COLUMNS), matrix.indices + matrix.offsets[row]);
    pb_fill_terms(PB_F32, matrix.values, nonzeros, problem->family != RANDOM, pb_sequence(draw, SPMV_VALUES));
}

/* Makes the draw's CSR matrix in one new allocation, which starts at `offsets`. That is NULL if memory ran
 * out. */
static PbCsr new_csr(const PbProblem *problem, PbDraw draw) {
    const PbSparseShape shape = pb_spmv_shape(problem);
    PbCsr matrix = {(int)shape.rows, (int)shape.columns,
                    malloc((size_t)(shape.rows + 2 * shape.nonzeros + 3) * sizeof(int)), NULL, NULL};
    if (matrix.offsets) {
        matrix.indices = matrix.offsets + shape.rows + 1;
        matrix.values = (float *)(matrix.indices + shape.nonzeros + 1);
        make_csr(problem, draw, matrix);
    }
    return matrix;
}

/* ELL pads each row with the value 0 in column 0, which suits a kernel that skips padding and one that does
 * not. */
static void write_other_format(const PbProblem *problem, const PbCsr *matrix, void *const *host) {
    const PbSparseShape shape = pb_spmv_shape(problem);
    const int format = format_of(problem);
    int *row_index = host[SPMV_ROW_INDEX], *columns = host[SPMV_COLUMNS];
    float *values = host[SPMV_VALUES];
    row_index[0] = 0;
    memset(columns, 0, (size_t)pb_max(1, stored_entries(problem, shape)) * sizeof *columns);
    memset(values, 0, (size_t)pb_max(1, stored_entries(problem, shape)) * sizeof *values);
    for (int row = 0; row < matrix->rows; row++) {
        const int begin = matrix->offsets[row], length = matrix->offsets[row + 1] - begin;
        for (int64_t k = 0; k < length; k++) {
            const int64_t place = format == SPMV_COO   ? begin + k
                                  : format == SPMV_ELL ? k * shape.rows + row
                                                       : row * shape.longest_row + k;
            columns[place] = matrix->indices[begin + k];
            values[place] = matrix->values[begin + k];
        }
        if (format != SPMV_COO)
            row_index[row] = length;
    }
    if (format == SPMV_COO)
        pb_expand_offsets(matrix->offsets, matrix->rows, row_index);
}

static PbCsr csr_in(const PbProblem *problem, void *const *host) {
    return (PbCsr){(int)problem->size[SPMV_ROWS], (int)pb_spmv_shape(problem).columns, host[SPMV_ROW_INDEX],
                   host[SPMV_COLUMNS], host[SPMV_VALUES]};
}

static void fill(const PbWorkload *self, const PbProblem *problem, PbDraw draw, void *const *host) {
    (void)self;
    pb_fill_terms(PB_F32, host[SPMV_X], pb_spmv_shape(problem).columns, problem->family != RANDOM,
                  pb_sequence(draw, SPMV_X));
    if (format_of(problem) == SPMV_CSR) {
        make_csr(problem, draw, csr_in(problem, host));
        return;
    }
    const PbCsr matrix = new_csr(problem, draw);
    if (!matrix.offsets)
        abort(); /* `fill` cannot fail, and the supervisor reports a lost worker as the harness's fault */
    if (pb_spmv_is_jds(problem))
        pb_jds_write(problem, &matrix, host);
    else
        write_other_format(problem, &matrix, host);
    free(matrix.offsets);
}

/* Reads the matrix back from the buffers, whatever their format, since a caller may have put its own there.
 */
static PbCsr read_other_format(const PbProblem *problem, void *const *host) {
    const PbSparseShape shape = pb_spmv_shape(problem);
    const bool coo = format_of(problem) == SPMV_COO;
    const int *row_index = host[SPMV_ROW_INDEX], *columns = host[SPMV_COLUMNS];
    const float *values = host[SPMV_VALUES];
    PbCsr matrix = csr_in(problem, host);
    matrix.offsets = malloc((size_t)(shape.rows + 1 + (coo ? 0 : 2 * shape.nonzeros)) * sizeof(int));
    if (matrix.offsets && coo)
        pb_compress_rows(row_index, (int)shape.nonzeros, matrix.rows, matrix.offsets);
    if (!matrix.offsets || coo)
        return matrix;
    matrix.indices = matrix.offsets + shape.rows + 1;
    matrix.values = (float *)(matrix.indices + shape.nonzeros);
    if (pb_spmv_is_jds(problem)) {
        pb_jds_read(problem, host, &matrix);
        return matrix;
    }
    matrix.offsets[0] = 0;
    for (int row = 0, next = 0; row < matrix.rows; matrix.offsets[++row] = next)
        for (int64_t k = 0; k < row_index[row]; k++, next++) {
            const int64_t place =
                format_of(problem) == SPMV_ELL ? k * shape.rows + row : row * shape.longest_row + k;
            matrix.indices[next] = columns[place];
            matrix.values[next] = values[place];
        }
    return matrix;
}

/* Each operation in a row errs by at most 2^-24 times the sum of the terms' absolute values, or by a tiny
 * result that is flushed to zero. */
static bool reference(const PbWorkload *self, const PbProblem *problem, PbDraw draw, void *const *host,
                      const PbExpected *expected) {
    (void)self, (void)draw;
    const bool as_given = format_of(problem) == SPMV_CSR;
    const PbCsr matrix = as_given ? csr_in(problem, host) : read_other_format(problem, host);
    float *bound = expected[y_of(problem)].bound;
    if (!matrix.offsets)
        return false;
    pb_reference_spmv(&matrix, host[SPMV_X], expected[y_of(problem)].value, bound);
    for (int row = 0; row < matrix.rows; row++) {
        const double length = matrix.offsets[row + 1] - matrix.offsets[row];
        bound[row] =
            problem->family == RANDOM ? (float)((length + 1) * 0x1p-24 * bound[row] + length * FLT_MIN) : 0;
    }
    if (!as_given)
        free(matrix.offsets);
    return true;
}

static bool diagnose(const PbWorkload *self, const PbProblem *problem, void *const *host,
                     const PbExpected *expected, int64_t first, PbMistake *mistake) {
    (void)self;
    const PbPattern pattern = pattern_of(problem);
    const float *y = host[y_of(problem)];
    int64_t shortest_wrong = INT32_MAX, right_shorter = 0, right_longer = 0, wrong = 0;
    for (int row = 0; row < pattern.rows; row++)
        if (!pb_within_bound(expected[y_of(problem)], row, y[row]))
            wrong++, shortest_wrong = pb_min(shortest_wrong, row_length(problem, pattern, row));
    for (int row = 0; row < pattern.rows; row++)
        if (pb_within_bound(expected[y_of(problem)], row, y[row]) && row_length(problem, pattern, row) > 0)
            ++*(row_length(problem, pattern, row) < shortest_wrong ? &right_shorter : &right_longer);
    const int length = row_length(problem, pattern, (int)first);
    const bool only_long = right_shorter > 0 && right_longer <= wrong / 10; /* a few are right by chance */
    mistake->hint =
        length == 0 ? "An empty row must give 0, and must take nothing from the next row."
        : only_long
            ? "Only long rows are wrong: a thread or a warp must loop until the row ends, however long it is."
            : "Check where the row's entries begin and end, that x is indexed by the entry's column, and that threads which share a row add atomically.";
    pb_refuse(&mistake->what, "Row %" PRId64 ", with %d non-zero%s, gives %.9g and should give %.9g", first,
              length, length == 1 ? "" : "s", y[first],
              pb_load(PB_F64, expected[y_of(problem)].value, first));
    return true;
}

static const PbVariant variants[] = {
    {.name = "naive",
     .symbol = "spmv_naive",
     .idea = "COO: a thread for each non-zero, with an atomic",
     .flags = PB_ANY_ALIGNMENT,
     .when = "format=csr"},
    {.name = "csr",
     .symbol = "spmv_csr",
     .idea = "a thread for each row, and no atomics",
     .flags = PB_ANY_ALIGNMENT,
     .when = "format=csr"},
    {.name = "warp",
     .symbol = "spmv_warp",
     .idea = "a warp for each row, whose loads coalesce",
     .flags = PB_ANY_ALIGNMENT,
     .when = "format=csr"},
    {.name = "ell",
     .symbol = "spmv_ell",
     .idea = "rows padded to one length and stored column by column",
     .flags = PB_ANY_ALIGNMENT,
     .when = "format=csr"},
    {.name = "jds",
     .symbol = "spmv_jds",
     .idea = "rows sorted by length, with no padding",
     .flags = PB_ANY_ALIGNMENT,
     .when = "format=csr"},
    {.name = "tuned",
     .symbol = "spmv_tuned",
     .idea = "equal shares of the non-zeros and rows, whatever their lengths",
     .flags = PB_OWN_BLOCK | PB_NOT_MODELLED,
     .when = "format=csr"},
    {.name = "cusparse",
     .symbol = "spmv_cusparse",
     .idea = "cusparseSpMV on CSR, preprocessed",
     .flags = PB_OWN_BLOCK | PB_VENDOR | PB_GPU_ONLY,
     .when = "format=csr"},
};

const PbWorkload pb_workload_spmv = {
    .name = "spmv",
    .summary = "y = A x in FP32, for a sparse matrix A",
    .size_count = 1,
    .size_keys = {"rows"},
    .axes = {SPMV_ROWS, PB_NO_AXIS, PB_NO_AXIS},
    .param_count = PB_COUNT(params),
    .params = params,
    .variant_count = PB_COUNT(variants),
    .variants = variants,
    .default_sizes = {1 << 12, 1 << 16, 1 << 20},
    .default_blocks = {{256, 1, 1}, {64, 1, 1}, {1024, 1, 1}},
    .item_name = "non-zeros",
    .family_count = PB_COUNT(families),
    .families = families,
    .count_keys = {"nonzeros", "columns", "longest_row"},
    .input_kind = "a Matrix Market file",
    .validate = validate,
    .buffers = buffers,
    .cost = cost,
    .fill = fill,
    .reference = reference,
    .count = count,
    .read_input = read_input,
    .diagnose = diagnose,
};
