#include "bench/track/noise.h"

#include <math.h>

/* The timer's own offset differs between processes, whatever is timed. */
static const double TIMER_DRIFT_US = 0.08, LEAST_TOLERANCE_US = 0.5;
static const double GPU_NOISE = 0.002, THROTTLED_NOISE = 0.01, CPU_NOISE = 0.05;

static const double FALSE_ALARMS = 0.005; /* a comparison, however many cases it has */
static const double ONE_SIDED_95 = 1.645, TWO_SIDED_95 = 1.96;

enum { FEWEST_FOR_BOUNDS = 6, STRETCHES = 5, FEWEST_A_STRETCH = 4 };

/* Samples that drift are not independent, and their bounds are too tight. The medians of consecutive
 * stretches show that. */
static double error_from_drift(const Numbers *samples) {
    if (samples->count < (size_t)STRETCHES * FEWEST_A_STRETCH)
        return 0;
    double medians[STRETCHES], mean = 0, squares = 0;
    for (size_t i = 0; i < STRETCHES; i++) {
        const size_t first = samples->count * i / STRETCHES, end = samples->count * (i + 1) / STRETCHES;
        medians[i] = median_interval(samples->items + first, end - first).median;
        mean += medians[i] / STRETCHES;
    }
    for (size_t i = 0; i < STRETCHES; i++)
        squares += (medians[i] - mean) * (medians[i] - mean);
    return sqrt(squares / (STRETCHES - 1) / STRETCHES);
}

Estimate estimate_from_samples(const Result *result) {
    const Numbers *samples = &result->samples_us;
    const Interval time = samples->count ? median_interval(samples->items, samples->count) : result->time_us;
    const double width = time.high - time.low;
    if (samples->count == 1 || !(width >= 0))
        return (Estimate){time.median, INFINITY};
    if (samples->count > 1 && samples->count < FEWEST_FOR_BOUNDS)
        return (Estimate){time.median, width};
    return (Estimate){time.median, fmax(width / (2 * TWO_SIDED_95), error_from_drift(samples))};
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
    return fmax(criteria.threshold * us, LEAST_TOLERANCE_US);
}

CaseVerdict judge_times(Estimate before, Estimate after, double score, Criteria criteria) {
    const double change = after.us - before.us, error = hypot(before.error_us, after.error_us);
    const double tolerance = tolerance_us(before.us, criteria);
    if (fabs(change) > tolerance && fabs(change) > score * error)
        return change > 0 ? VERDICT_SLOWER : VERDICT_FASTER;
    /* This needs no correction: for a slowdown to pass, its own case must be misjudged. */
    return change + ONE_SIDED_95 * error < 2 * tolerance ? VERDICT_SAME : VERDICT_UNDECIDED;
}
