#include "kernels/transpose/transpose.h"
#include "kernels/registry.h"
#include "reference/transpose.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <string.h>

static const PbProblem three_by_two = {.size = {3, 2}};

static void reference_turns_rows_into_columns(void **state) {
    (void)state;
    const float in[] = {1, 2, 3, 4, 5, 6};
    const float expected[] = {1, 4, 2, 5, 3, 6};
    float out[6];
    pb_reference_transpose(in, out, 3, 2);
    assert_memory_equal(out, expected, sizeof out);
}

static void reference_covers_a_ragged_last_band(void **state) {
    (void)state;
    enum { WIDTH = 37, HEIGHT = 5 };
    float in[HEIGHT * WIDTH];
    float out[WIDTH][HEIGHT] = {{0}};
    for (int i = 0; i < HEIGHT * WIDTH; i++)
        in[i] = (float)(i + 1);
    pb_reference_transpose(in, &out[0][0], WIDTH, HEIGHT);
    for (int col = 0; col < WIDTH; col++)
        for (int row = 0; row < HEIGHT; row++)
            assert_int_equal((int)out[col][row], row * WIDTH + col + 1);
}

static void output_has_the_sizes_exchanged(void **state) {
    (void)state;
    const PbWorkload *transpose = pb_workload_named("transpose");
    PbBuffer buffers[PB_MAX_BUFFERS];
    assert_int_equal(transpose->buffers(transpose, &three_by_two, buffers), 2);
    assert_int_equal(buffers[TRANSPOSE_OUT].extent.x, 2);
    assert_int_equal(buffers[TRANSPOSE_OUT].extent.y, 3);
}

/* What is said of this output for the input 1 to 6; empty if it is not recognised. */
static PbMessage verdict(void *out) {
    const PbWorkload *transpose = pb_workload_named("transpose");
    float in[] = {1, 2, 3, 4, 5, 6};
    void *const host[] = {in, out};
    PbMessage what = {""};
    const bool recognised = transpose->recognise(transpose, &three_by_two, host, &what);
    assert_int_equal(recognised, what.text[0] != '\0');
    return what;
}

static void copies_and_exchanged_sizes_are_recognised(void **state) {
    (void)state;
    const PbMessage copy = verdict((float[]){1, 2, 3, 4, 5, 6});
    assert_non_null(strstr(copy.text, "a copy"));
    const PbMessage exchanged = verdict((float[]){1, 3, 5, 2, 4, 6});
    assert_non_null(strstr(exchanged.text, "width and height exchanged"));
    assert_int_equal(verdict((float[]){1, 4, 2, 5, 3, 6}).text[0], '\0');
    assert_int_equal(verdict((float[]){1, 4, 2, 5, 3, 0}).text[0], '\0');
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reference_turns_rows_into_columns),
        cmocka_unit_test(reference_covers_a_ragged_last_band),
        cmocka_unit_test(output_has_the_sizes_exchanged),
        cmocka_unit_test(copies_and_exchanged_sizes_are_recognised),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
