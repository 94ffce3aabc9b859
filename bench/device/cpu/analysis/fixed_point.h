/* Repeats a launch until it changes nothing, to learn whether two of its outcomes lead to the same end. */
#ifndef DEVICE_CPU_FIXED_POINT_H
#define DEVICE_CPU_FIXED_POINT_H

#include "bench/device/cpu/analysis/replay.h"

/* Returns whether repeating the launch removes the difference between an `altered` replay and the `usual`
 * outcome in that order of threads. Both must have been undone. The arrays in which they differ are marked as
 * unsettled. */
bool repeats_remove_difference(Replays *replays, bool opposite_order, const Journal *usual,
                               const Pass *altered);

/* Whether so many repeats have been run that no further launch should be judged in this way. */
bool repeats_are_spent(const Checker *checker);

#endif
