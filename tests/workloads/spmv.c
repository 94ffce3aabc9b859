#include "kernels/spmv/spmv.h"
#include "reference/spmv.h"
#include "tests/workloads/instance.h"

static void reference_multiplies_a_matrix_with_an_empty_row(void **state) {
    (void)state;
    const PbCsr matrix = {4, 4, (int[]){0, 2, 2, 5, 7}, (int[]){0, 2, 1, 2, 3, 0, 3},
                          (float[]){3, 1, 2, -4, 1, 1, 1}};
    double y[4];
    float magnitudes[4];
    pb_reference_spmv(&matrix, (float[]){1, 10, 100, 1000}, y, magnitudes);
    assert_memory_equal(y, ((double[]){103, 0, 620, 1001}), sizeof y);
    assert_memory_equal(magnitudes, ((float[]){103, 0, 1420, 1001}), sizeof magnitudes);
}

static void matrices_have_the_non_zeros_of_their_names(void **state) {
    (void)state;
    /* An 8 x 8 grid has 2 * 8 * 7 links. Along each axis of a 4 x 4 x 4 one, 10 pairs of points are 0 or 1
     * apart. */
    const int64_t nonzeros[] = {64 + 4 * 8 * 7, 10 * 10 * 10, 64 * 32};
    for (int matrix = 0; matrix < PB_COUNT(nonzeros); matrix++) {
        Instance spmv = instance_of("spmv", 64, 0);
        spmv.problem.param[SPMV_MATRIX].number = matrix;
        assert_int_equal(pb_spmv_shape(&spmv.problem).nonzeros, nonzeros[matrix]);
    }
}

static void every_family_has_ascending_columns_and_one_answer_in_every_format(void **state) {
    (void)state;
    enum { ROWS = 301 };
    for (int family = 0; family < pb_workload_named("spmv")->family_count; family++) {
        Instance csr = instance_of("spmv", ROWS, 0);
        csr.problem.family = family;
        Instance other = csr;
        instance_fill(&csr);
        const int *offsets = csr.host[SPMV_ROW_INDEX], *columns = csr.host[SPMV_COLUMNS];
        assert_int_equal(offsets[ROWS], csr.buffer[SPMV_VALUES].extent.x);
        for (int row = 0; row < ROWS; row++)
            for (int i = offsets[row]; i < offsets[row + 1]; i++)
                assert_in_range(columns[i], i > offsets[row] ? columns[i - 1] + 1 : 0, ROWS - 1);
        for (int format = SPMV_COO; format <= SPMV_JDS_LENGTHS; format++) {
            other.problem.param[SPMV_FORMAT].number = format;
            instance_fill(&other);
            assert_memory_equal(other.expected[other.count - 1].value, csr.expected[SPMV_Y].value,
                                ROWS * sizeof(double));
            instance_free(&other);
        }
        instance_free(&csr);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reference_multiplies_a_matrix_with_an_empty_row),
        cmocka_unit_test(matrices_have_the_non_zeros_of_their_names),
        cmocka_unit_test(every_family_has_ascending_columns_and_one_answer_in_every_format),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
