#include "bench/model/statistics.h"
#include "tests/base/seeded.h"
#include "tests/unit.h"

#include <math.h>

enum { MOST = 2000 };

static void worked_values(void **state) {
    (void)state;
    const Interval odd = median_interval((double[]){5, 1, 3}, 3),
                   even = median_interval((double[]){4, 1, 2, 9}, 4);
    assert_true(odd.median == 3 && odd.low == 1 && odd.high == 5);
    assert_true(even.median == 3);
    assert_true(median_interval((double[]){7}, 1).low == 7);
    assert_true(isnan(median_interval(NULL, 0).median));
    assert_true(quantile_of_sorted((double[]){0, 10, 30}, 3, 0.75) == 20);
    assert_true(quantile_of_sorted((double[]){0, 10, 30}, 3, 1) == 30);
}

/* The ranks that the binomial distribution gives, worked out in exact integers. */
static void bounds_are_the_exact_ranks(void **state) {
    (void)state;
    static const int ranks[][2] = {{6, 1},  {8, 1},   {9, 2},    {12, 3},
                                   {20, 6}, {50, 18}, {100, 40}, {MOST, 956}};
    double samples[MOST];
    for (int i = 0; i < MOST; i++)
        samples[i] = i + 1;
    for (int i = 0; i < PB_COUNT(ranks); i++) {
        const Interval interval = median_interval(samples, (size_t)ranks[i][0]);
        assert_int_equal(interval.low, ranks[i][1]);
        assert_int_equal(interval.high, ranks[i][0] + 1 - ranks[i][1]);
    }
}

static void order_and_scale_change_nothing(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 300; seed++) {
        Seeded random = {seed, 0};
        const int64_t count = draw_between(&random, 1, 200);
        double samples[200], shuffled[200];
        for (int64_t i = 0; i < count; i++) {
            const int64_t place = draw_between(&random, 0, i);
            samples[i] = shuffled[i] = (double)draw_between(&random, 1, 50);
            shuffled[i] = shuffled[place];
            shuffled[place] = 4 * samples[i];
        }
        const Interval a = median_interval(samples, (size_t)count),
                       b = median_interval(shuffled, (size_t)count);
        assert_true(a.low <= a.median && a.median <= a.high);
        assert_true(b.low == 4 * a.low && b.median == 4 * a.median && b.high == 4 * a.high);
        int64_t below = 0, above = 0;
        for (int64_t i = 0; i < count; i++)
            below += samples[i]<a.median, above += samples[i]> a.median;
        assert_true(2 * below <= count && 2 * above <= count);
    }
}

/* Times have a long tail, as these do. Their true median is 2. */
static void bounds_hold_the_true_median_95_times_in_100(void **state) {
    (void)state;
    enum { TRIALS = 4000 };
    Seeded random = {1, 0};
    int held = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        const int64_t count = draw_between(&random, 6, 80);
        double samples[80];
        for (int64_t i = 0; i < count; i++)
            samples[i] = 1 / (1 - draw_unit(&random));
        const Interval interval = median_interval(samples, (size_t)count);
        held += interval.low <= 2 && 2 <= interval.high;
    }
    assert_in_range(held, TRIALS * 95 / 100, TRIALS * 98 / 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(worked_values),
        cmocka_unit_test(bounds_are_the_exact_ranks),
        cmocka_unit_test(order_and_scale_change_nothing),
        cmocka_unit_test(bounds_hold_the_true_median_95_times_in_100),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
