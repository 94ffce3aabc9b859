/* Ties, ceilings and ratios, against worked values. */
#include "bench/base/memory.h"
#include "bench/model/results.h"
#include "tests/unit.h"

#include <math.h>

static Result *add(Results *results, const char *group, const char *variant, double median, double spread) {
    Result result = result_blank();
    result.group = xstrdup(group);
    result.variant = xstrdup(variant);
    result.time_us = (Interval){median, median - spread, median + spread};
    results_add(results, result);
    return &results->items[results->count - 1];
}

static void shapes_tie_within_a_percent_or_within_their_bounds(void **state) {
    (void)state;
    Results results = results_blank();
    add(&results, "small", "naive", 103, 0.1);
    add(&results, "small", "naive", 100, 0.1);
    add(&results, "small", "naive", 100.9, 0.1);
    add(&results, "small", "naive", 105, 5);
    add(&results, "small", "tuned", 200, 0.1);
    add(&results, "large", "naive", 900, 0.1);
    add(&results, "small", "naive", 1, 0.1)->status = STATUS_WRONG;
    add(&results, "small", "naive", 150, 60);
    results_rank(&results);
    const bool best[] = {false, true, true, true, true, true, false, false};
    for (size_t i = 0; i < results.count; i++)
        assert_int_equal(results.items[i].best, best[i]);
    results_free(&results);
}

static void the_slower_of_copy_and_arithmetic_is_the_ceiling(void **state) {
    (void)state;
    Results results = results_blank();
    results.ceilings.fma_gflops = 1000;
    results.ceilings.tensor_gflops = 12000;
    add(&results, "g", "streams", 100, 0);
    add(&results, "g", "computes", 4000, 0)->vendor = true;
    add(&results, "g", "split", 1000, 0)->tensor_passes = 3;
    for (size_t i = 0; i < 3; i++) {
        results.items[i].copy_us = 80;
        results.items[i].flops = i == 0 ? 1e6 : 2e9;
    }
    results_rank(&results);
    const char *const ceilings[] = {"copy", "fma", "tensor"};
    const double shares[] = {0.8, 0.5, 0.5}, ratios[] = {40, 1, 4};
    for (size_t i = 0; i < 3; i++) {
        assert_string_equal(results.items[i].ceiling, ceilings[i]);
        assert_true(fabs(results.items[i].ceiling_share - shares[i]) < 1e-12);
        assert_true(fabs(results.items[i].vendor_ratio - ratios[i]) < 1e-12);
    }
    results_free(&results);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_tie_within_a_percent_or_within_their_bounds),
        cmocka_unit_test(the_slower_of_copy_and_arithmetic_is_the_ceiling),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
