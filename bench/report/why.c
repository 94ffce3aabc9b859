/* Each rule names a fact that differs enough between the two launches to cost time. The first that applies
 * is the reason. docs/profiling.md lists the counter that bears out each one. */
#include "bench/report/why.h"

#include <math.h>

static const double NOTICEABLE = 1.1; /* a smaller loss has too many possible causes to name one */

typedef struct Pair {
    const DeviceInfo *device;
    const Result *slow, *best;
    double busy_us; /* the slow time, less the timer's floor */
} Pair;

typedef struct Rule {
    bool (*applies)(const Pair *pair, Label *brief);
    const char *lesson;
} Rule;

static double blocks_of(const Result *result) {
    return (double)result->grid.x * (double)result->grid.y * (double)result->grid.z;
}

static bool has_empty_lanes(const Pair *pair, Label *brief) {
    const double idle = pair->slow->facts.idle_lanes;
    *brief = format_label("%s of warp lanes are empty", format_percent(idle).text);
    return idle >= pair->best->facts.idle_lanes + 0.2;
}

static bool leaves_sms_idle(const Pair *pair, Label *brief) {
    const double blocks = blocks_of(pair->slow), sms = (double)pair->device->multiprocessors;
    *brief =
        format_label("only %s for %.0f SMs", format_count_of((size_t)fmin(blocks, 1e9), "block").text, sms);
    return blocks > 0 && blocks <= 0.75 * sms && blocks_of(pair->best) >= 1.5 * blocks;
}

static const Rule rules[] = {
    {leaves_sms_idle,
     "A block runs on one multiprocessor, so a grid of fewer blocks leaves the others idle."},
    {has_empty_lanes,
     "A warp is 32 lanes wide whatever the block holds, and an empty lane costs as much as a full one."},
};

Why why_slow(const Results *results, const Shapes *shapes, const Result *result) {
    const Result *best = shapes->cases[0];
    if (results->device.kind != DEVICE_CUDA || !result_has_time(result) || result->best ||
        result->time_us.median < NOTICEABLE * best->time_us.median)
        return (Why){0};
    const Pair pair = {&results->device, result, best,
                       result->time_us.median - fmax(results->ceilings.empty_us, 0)};
    Label brief;
    for (int i = 0; i < PB_COUNT(rules); i++)
        if (rules[i].applies(&pair, &brief))
            return (Why){brief, rules[i].lesson};
    return (Why){0};
}

bool is_near_timer_floor(const Results *results, const Result *result) {
    return results->device.kind == DEVICE_CUDA && result->time_us.median < 2 * results->ceilings.empty_us;
}

Label why_doubt(const Results *results, const Result *result) {
    if (!result_has_time(result) || results->device.kind != DEVICE_CUDA)
        return (Label){0};
    if (is_near_timer_floor(results, result))
        return format_label("near timer floor");
    if (result->facts.throttling)
        return format_label("throttled: %s", result->facts.throttling);
    return result->cache == CACHE_WARM && result->facts.fits_l2 ? format_label("data stays in L2")
                                                                : (Label){0};
}
