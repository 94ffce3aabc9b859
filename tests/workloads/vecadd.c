#include "kernels/vecadd/vecadd.h"
#include "kernels/registry.h"
#include "reference/vecadd.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

static void reference_rounds_each_sum_to_float(void **state) {
    (void)state;
    const float a[] = {1, -2.5F, 0x1p24F, 0x1p24F};
    const float b[] = {2, 2.5F, 1, 3};
    const float expected[] = {3, 0, 0x1p24F, 0x1p24F + 4, 99};
    float c[] = {99, 99, 99, 99, 99};
    pb_reference_vecadd(a, b, c, 4);
    assert_memory_equal(c, expected, sizeof c);
}

/* Otherwise a + a, or the answer left by an earlier launch, would pass. */
static void inputs_differ_from_each_other_and_between_draws(void **state) {
    (void)state;
    enum { N = 100 };
    const PbWorkload *vecadd = pb_workload_named("vecadd");
    const PbProblem problem = {.size = {N}};
    float data[2][2][N];
    for (int draw = 0; draw < 2; draw++) {
        void *const host[VECADD_BUFFERS] = {data[draw][0], data[draw][1]};
        vecadd->fill(vecadd, &problem, (PbDraw){.seed = 1, .second = draw}, host);
    }
    for (int i = 0; i < N; i++) {
        assert_true(data[0][0][i] != data[0][1][i]);
        assert_true(data[0][0][i] != data[1][0][i]);
        assert_true(data[0][1][i] != data[1][1][i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reference_rounds_each_sum_to_float),
        cmocka_unit_test(inputs_differ_from_each_other_and_between_draws),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
