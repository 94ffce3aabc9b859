/* Why a block shape is slower than its variant's best, as far as the facts of the two launches say. */
#ifndef REPORT_WHY_H
#define REPORT_WHY_H

#include "bench/report/format.h"
#include "bench/report/outline.h"

typedef struct Why {
    Label brief;        /* "75% of warp lanes are empty"; "" if the facts give no reason */
    const char *lesson; /* a sentence on why that costs time; NULL likewise */
} Why;

/* `result` is one of `shapes`. */
Why why_slow(const Results *results, const Shapes *shapes, const Result *result);

bool is_near_timer_floor(const Results *results, const Result *result);

/* What to bear in mind about a time: the timer's floor, throttling, data that stays in L2. "" if nothing. */
Label why_doubt(const Results *results, const Result *result);

#endif
