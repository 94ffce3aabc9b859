#include "kernels/convolution/convolution.h"
#include "tests/workloads/instance.h"

static void check_row(int border, int filter_width, const float *filter, const double *right, int outputs) {
    Instance row = instance_of("convolution", 7, 1);
    row.problem.param[CONVOLUTION_DIMS].number = 1;
    row.problem.param[CONVOLUTION_BORDER].number = border;
    row.problem.param[CONVOLUTION_FILTER_WIDTH].number = filter_width;
    instance_fill(&row);
    memcpy(row.host[CONVOLUTION_INPUT], (float[]){8, 2, 5, 4, 1, 7, 3}, 7 * sizeof(float));
    memcpy(row.host[CONVOLUTION_FILTER], filter, (size_t)filter_width * sizeof(float));
    instance_solve(&row);
    assert_int_equal(pb_buffer_elements(&row.buffer[CONVOLUTION_OUTPUT]), outputs);
    assert_memory_equal(row.expected[CONVOLUTION_OUTPUT].value, right, (size_t)outputs * sizeof(double));
    instance_free(&row);
}

static void one_row_under_each_border(void **state) {
    (void)state;
    const float filter[] = {1, 3, 5, 3, 1};
    check_row(CONVOLUTION_ZERO, 5, filter, (double[]){51, 53, 52, 47, 46, 51, 37}, 7);
    check_row(CONVOLUTION_VALID, 5, filter, (double[]){52, 47, 46}, 3);
    check_row(CONVOLUTION_CLAMP, 5, filter, (double[]){83, 61, 52, 47, 46, 54, 49}, 7);
    check_row(CONVOLUTION_ZERO, 2, (float[]){10, 1}, (double[]){8, 82, 25, 54, 41, 17, 73}, 7);
}

static void filter_is_neither_flipped_nor_transposed(void **state) {
    (void)state;
    const float input[] = {1, 2, 3, 4, 5, 6}, filter[] = {0, 0, 100, 0, 1, 0, 0, 10, 0};
    double output[6];
    pb_reference_convolution((PbConvolution){3, 2, 3, 2, 3, 3, 1, 1, false}, input, filter, output);
    assert_memory_equal(output, ((double[]){41, 52, 63, 204, 305, 6}), sizeof output);
    pb_reference_add_outside((PbConvolution){3, 2, 3, 2, 3, 3, 1, 1, false}, filter, 1, output);
    assert_memory_equal(output, ((double[]){141, 152, 163, 214, 315, 116}), sizeof output);
}

static void a_valid_border_raises_small_sizes_and_refuses_them(void **state) {
    (void)state;
    Instance small = instance_of("convolution", 3, 2);
    PbMessage why;
    small.problem.param[CONVOLUTION_BORDER].number = CONVOLUTION_VALID;
    assert_false(small.workload->validate(small.workload, &small.problem, &why));
    assert_contains(why.text, "5x5, must fit in the input, 3x2");
    small.workload->admit(small.workload, &small.problem);
    assert_true(small.problem.size[0] == 5 && small.problem.size[1] == 5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_row_under_each_border),
        cmocka_unit_test(filter_is_neither_flipped_nor_transposed),
        cmocka_unit_test(a_valid_border_raises_small_sizes_and_refuses_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
