/* Describes how people write a sparse matrix-vector product. The matrix may be in CSR, COO, ELL or JDS
 * format, and the code may take its numbers of rows, columns and non-zeros. */
#include "kernels/forms.h"
#include "kernels/spmv/spmv.h"

#define ROW_WORDS "rows nrow nrows m n"
#define COLUMN_WORDS "cols ncol ncols columns n"
#define NONZERO_WORDS "nnz nonzeros nonzero zeros nz"
#define LONGEST_ROW_WORDS "max per elem width k"
#define DIAGONAL_WORDS "tiles diagonals diags iters jd jds"

static const PbSignature signatures[] = {
    {.numbers = {{"rows", ROW_WORDS}}},
    {.numbers = {{"rows", ROW_WORDS}, {"columns", COLUMN_WORDS}}},
    {.numbers = {{"rows", ROW_WORDS}, {"nonzeros", NONZERO_WORDS}}},
    {.numbers = {{"rows", ROW_WORDS}, {"columns", COLUMN_WORDS}, {"nonzeros", NONZERO_WORDS}}},
    {.numbers = {{"nonzeros", NONZERO_WORDS}}, .settings = "format=coo"},
    {.numbers = {{"rows", ROW_WORDS}, {"nonzeros", NONZERO_WORDS}}, .settings = "format=coo"},
    {.numbers = {{"rows", ROW_WORDS}, {"columns", COLUMN_WORDS}, {"nonzeros", NONZERO_WORDS}},
     .settings = "format=coo"},
    {.numbers = {{"rows", ROW_WORDS}, {"longest_row", LONGEST_ROW_WORDS}},
     .settings = "format=ell",
     .names_vary = true},
    {.numbers = {{"rows", ROW_WORDS}, {"columns", COLUMN_WORDS}, {"longest_row", LONGEST_ROW_WORDS}},
     .settings = "format=ell",
     .names_vary = true},
    {.numbers = {{"rows", ROW_WORDS}, {"longest_row", LONGEST_ROW_WORDS}},
     .settings = "format=ell_rows",
     .names_vary = true},
    {.numbers = {{"rows", ROW_WORDS}, {"columns", COLUMN_WORDS}, {"longest_row", LONGEST_ROW_WORDS}},
     .settings = "format=ell_rows",
     .names_vary = true},
    {.numbers = {{"rows", ROW_WORDS}, {"longest_row", DIAGONAL_WORDS}}, .needs_names = true},
    {.numbers = {{"rows", ROW_WORDS}, {"columns", COLUMN_WORDS}, {"longest_row", DIAGONAL_WORDS}},
     .needs_names = true},
    {.function = NULL},
};

static const PbRelated related[] = {
    {"format=coo", "the product of a matrix that is given as COO", .when = "format=csr"},
    {"format=ell", "the product of a matrix that is given as ELL", .when = "format=csr"},
    {"format=ell_rows", "the product of a matrix that is given as ELL, one row after another",
     .when = "format=ell"},
    {"format=ell_rows", "the product of a matrix that is given as ELL, one row after another",
     .when = "format=csr"},
    {0},
};

/* The formats in which a program that reads its matrix is given one. Most end with the vector x, as ones. A
 * format that a program reads until the file ends has no x, which would be taken for more entries. */
static const PbInputText input_texts[] = {
    {"a dense matrix", "$n $n\n<r<c$x >\n><r1 1\n>", false, NULL},
    {"a dense matrix", "$n\n<r<c$x >\n><r1 1\n>", false, NULL},
    {"a dense matrix", "<r<c$x >\n><r1 1\n>", false, NULL},
    {"a Matrix Market file", "%%MatrixMarket matrix coordinate real general\n$n $n $m\n<e$u $v $x\n>", true,
     NULL},
    {"a list of entries", "$n $n $m\n<e$u $v $x\n>", true, NULL},
    {"a list of entries", "$n $n $m\n<e$u $v $x\n><r1 1\n>", true, NULL},
    {"a list of entries", "$n $m\n<e$u $v $x\n><r1 1\n>", true, NULL},
    {"the arrays of CSR", "$n $n $m\n<r$o >$m\n<e$v >\n<e$x >\n<r1 1\n>", false, NULL},
    {"the arrays of CSR", "$n $n $m\n<e$x >\n<e$v >\n<r$o >$m\n<r1 1\n>", false, NULL},
    {"the arrays of CSR", "$n $m\n<r$o >$m\n<e$v >\n<e$x >\n<r1 1\n>", false, NULL},
    {"a file for each array", "<r$o\n>$m\n", false, "ptr ptrs rowptr offset offsets indptr"},
    {"a file for each array", "<e$v\n>", false, "col cols columns colidx indices"},
    {"a file for each array", "<e$x\n>", false, "val vals values data"},
    {"a file for each array", "<r1\n>", false, "x y vec vector"},
    {0},
};

static bool is_padded(const PbProblem *problem) {
    return pb_spmv_is_ell(problem);
}

static void complete_counts(PbProblem *problem) {
    const int64_t stored = problem->count[SPMV_NONZEROS], rows = problem->size[SPMV_ROWS];
    problem->count[SPMV_LONGEST_ROW] = is_padded(problem) && stored % rows == 0 ? stored / rows : 0;
}

static int64_t ell_place(PbSparseShape shape, bool by_rows, int64_t row, int64_t k) {
    return by_rows ? row * shape.longest_row + k : k * shape.rows + row;
}

/* Whether no row has an entry after its padding, if the arrays are read in this way. */
static bool padding_comes_last(PbSparseShape shape, bool by_rows, void *const *host) {
    const int *columns = host[SPMV_COLUMNS];
    const float *values = host[SPMV_VALUES];
    for (int64_t row = 0; row < shape.rows; row++) {
        bool has_ended = false;
        for (int64_t k = 0; k < shape.longest_row; k++) {
            const int64_t place = ell_place(shape, by_rows, row, k);
            const bool is_padding = columns[place] < 0 || (columns[place] == 0 && values[place] == 0);
            if (has_ended && !is_padding)
                return false;
            has_ended = is_padding;
        }
    }
    return true;
}

static const char *layout_mistake(const PbProblem *problem, void *const *host) {
    const PbSparseShape shape = pb_spmv_shape(problem);
    const bool by_rows = problem->param[SPMV_FORMAT].number == SPMV_ELL_ROWS;
    if (!is_padded(problem) || padding_comes_last(shape, by_rows, host) ||
        !padding_comes_last(shape, !by_rows, host))
        return NULL;
    return by_rows
               ? "its kernel reads the ELL arrays one row after another, but their padding shows that they are stored by columns"
               : "its kernel reads the ELL arrays by columns, but their padding shows that they are stored one row after another";
}

/* Padding in a column that does not exist becomes a zero in column 0, and rows of no given length are full.
 */
static bool ell_is_sound(PbSparseShape shape, void *const *host) {
    int *lengths = host[SPMV_ROW_INDEX], *columns = host[SPMV_COLUMNS];
    float *values = host[SPMV_VALUES];
    for (int64_t row = 0; row < shape.rows; row++)
        lengths[row] = lengths[row] == -1 ? (int)shape.longest_row : lengths[row];
    for (int64_t i = 0; i < shape.nonzeros; i++)
        if (columns[i] < 0)
            columns[i] = 0, values[i] = 0;
    return pb_indices_are_sound(lengths, shape.rows, shape.longest_row, false) &&
           pb_indices_are_sound(columns, shape.nonzeros, shape.columns - 1, false);
}

/* CSR's arrays may have room for more entries than its offsets reach. */
static bool structure_is_sound(const PbProblem *problem, void *const *host) {
    const PbSparseShape shape = pb_spmv_shape(problem);
    const int *rows = host[SPMV_ROW_INDEX];
    const int format = (int)problem->param[SPMV_FORMAT].number;
    if (pb_spmv_is_jds(problem))
        return false;
    if (is_padded(problem))
        return ell_is_sound(shape, host);
    if (format == SPMV_COO &&
        !pb_sort_by_row(host[SPMV_ROW_INDEX], host[SPMV_COLUMNS], host[SPMV_VALUES], shape.nonzeros))
        return false;
    return pb_indices_are_sound(host[SPMV_COLUMNS], shape.nonzeros, shape.columns - 1, false) &&
           (format == SPMV_CSR
                ? pb_indices_are_sound(rows, shape.rows + 1, shape.nonzeros, true) && rows[shape.rows] > 0
                : pb_indices_are_sound(rows, shape.nonzeros, shape.rows - 1, true));
}

const PbForms pb_forms_spmv = {
    .task =
        "Multiply a sparse matrix by a vector: y = A x. The entries of row r are those from row_offsets[r] up to row_offsets[r + 1], and entry i is values[i], in the column columns[i].",
    .parameters =
        "const int *row_offsets, const int *columns, const float *values, const float *x, float *y, int rows",
    .kernel_words = "spmv sparse csr coo jds ellpack matvec matrixvec multipl gemv",
    .signatures = signatures,
    .buffer_words = {"row rows rowptr rowptrs ptr ptrs", "col cols column colidx", "val vals value data",
                     "vec vector", "result"},
    .output_starts_at_zero = true,
    .work_items = "pb_max(rows, nonzeros)",
    .related = related,
    .longer_layouts = {"format=jds", "format=jds_lengths"},
    .without_first_input = "format=ell",
    .other_jobs = "csc hyb bsr spmm",
    .input_texts = input_texts,
    .structure_is_sound = structure_is_sound,
    .complete_counts = complete_counts,
    .is_padded = is_padded,
    .layout_mistake = layout_mistake,
    .needs_its_launch = true,
};
