#include "bench/track/noise.h"

#include "bench/base/memory.h"
#include "bench/model/timer_step.h"

#include <stdlib.h>
#include <string.h>

/* The timer's own offset differs between processes, whatever is timed. */
static const double TIMER_DRIFT_US = 0.08, LEAST_TOLERANCE_US = 0.5;
/* If launches keep in phase with a coarse timer, every sample of an unchanged kernel can move by one step. */
static const double LEAST_TOLERANCE_STEPS = 1.1;
/* The launches of some short kernels scatter by a microsecond, and their median moves by a good part of that
 * between processes, however many samples are taken. Scatter beyond this is the machine's noise, and excuses
 * no change. */
static const double MOST_JITTER_US = 1;
/* An empty kernel's time differs by up to 0.4 µs between processes, and each launch of a case moves by as
 * much. A short library call is often two launches, such as a product and the adding of its parts. */
static const double MOST_FLOOR_SHIFT_US = 0.5, LAUNCHES = 2;
static const double GPU_NOISE = 0.002, THROTTLED_NOISE = 0.01, CPU_NOISE = 0.05;

/* Whatever scatters a kernel's samples, such as which SMs its blocks land on, also shifts their median from
 * one process to the next, by about this share of their standard deviation. */
static const double SHARED_SCATTER = 0.15, QUARTILES_TO_DEVIATION = 1.349;

static const double FALSE_ALARMS =
    0.005; /* the chance allowed in one comparison, however many cases it has */
static const double ONE_SIDED_95 = 1.645, TWO_SIDED_95 = 1.96;

enum { FEWEST_FOR_BOUNDS = 6, STRETCHES = 5, FEWEST_A_STRETCH = 4 };

/* Samples that drift are not independent, and their bounds are too tight. The medians of consecutive
 * stretches show that. */
static double error_from_drift(const Numbers *samples, double timer_step_us) {
    if (samples->count < (size_t)STRETCHES * FEWEST_A_STRETCH)
        return 0;
    double medians[STRETCHES], mean = 0, squares = 0;
    for (size_t i = 0; i < STRETCHES; i++) {
        const size_t first = samples->count * i / STRETCHES, end = samples->count * (i + 1) / STRETCHES;
        medians[i] = median_between_steps(samples->items + first, end - first, timer_step_us).median;
        mean += medians[i] / STRETCHES;
    }
    for (size_t i = 0; i < STRETCHES; i++)
        squares += (medians[i] - mean) * (medians[i] - mean);
    return sqrt(squares / (STRETCHES - 1) / STRETCHES);
}

static double error_from_bounds(Interval time) {
    return time.high >= time.low ? (time.high - time.low) / (2 * TWO_SIDED_95) : INFINITY;
}

double scatter_of_samples(const Numbers *samples) {
    const size_t count = samples->count;
    if (count < FEWEST_FOR_BOUNDS)
        return 0;
    double *sorted = memcpy(xcalloc(count, sizeof *sorted), samples->items, count * sizeof *sorted);
    sort_numbers(sorted, count);
    const double spread = quantile_of_sorted(sorted, count, 0.75) - quantile_of_sorted(sorted, count, 0.25);
    free(sorted);
    return spread / QUARTILES_TO_DEVIATION;
}

Estimate estimate_from_samples(const Result *result, double timer_step_us) {
    const size_t count = result->samples_us.count;
    if (count == 0)
        return (Estimate){result->time_us.median, error_from_bounds(result->time_us)};
    const Interval time = median_between_steps(result->samples_us.items, count, timer_step_us);
    if (count < FEWEST_FOR_BOUNDS)
        return (Estimate){time.median, count == 1 ? INFINITY : time.high - time.low};
    const double sampling =
        fmax(error_from_bounds(time), error_from_drift(&result->samples_us, timer_step_us));
    return (Estimate){time.median, hypot(sampling, SHARED_SCATTER * scatter_of_samples(&result->samples_us))};
}

Estimate estimate_across_processes(Estimate within, DeviceKind device, bool throttled, Criteria criteria) {
    const double usual = device == DEVICE_CPU ? CPU_NOISE : throttled ? THROTTLED_NOISE : GPU_NOISE;
    const double between_us = within.us * (isnan(criteria.noise) ? usual : criteria.noise);
    return (Estimate){within.us, hypot(within.error_us, hypot(between_us, TIMER_DRIFT_US))};
}

/* Bonferroni's correction, which holds however the cases move together. */
double critical_score(size_t tests) {
    const double tail = FALSE_ALARMS / fmax(1, (double)tests);
    double low = 0, high = 10;
    while (high - low > 1e-6) {
        const double middle = (low + high) / 2;
        *(erfc(middle / M_SQRT2) / 2 > tail ? &low : &high) = middle;
    }
    return high;
}

double tolerance_us(double us, Criteria criteria) {
    const double timer_us = fmax(LEAST_TOLERANCE_US, LEAST_TOLERANCE_STEPS * criteria.timer_step_us);
    const double jitter_us = fmin(criteria.scatter_us, MOST_JITTER_US);
    return fmax(criteria.threshold * us,
                fmax(timer_us, jitter_us) +
                    LAUNCHES * fmin(fabs(criteria.floor_shift_us), MOST_FLOOR_SHIFT_US));
}

CaseVerdict judge_times(Estimate before, Estimate after, double score, Criteria criteria) {
    const double change = after.us - before.us, error = hypot(before.error_us, after.error_us);
    if (change * criteria.floor_shift_us < 0) /* it explains no change the other way */
        criteria.floor_shift_us = 0;
    const double tolerance = tolerance_us(before.us, criteria);
    if (fabs(change) > tolerance && fabs(change) > score * error)
        return change > 0 ? VERDICT_SLOWER : VERDICT_FASTER;
    /* `same` rules out a slowdown of twice the tolerance. That is one test of one case, so the number of
     * cases does not enter. */
    return change + ONE_SIDED_95 * error < 2 * tolerance ? VERDICT_SAME : VERDICT_UNDECIDED;
}
