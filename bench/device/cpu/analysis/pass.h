/* One run of a launch under the checker's analyses. */
#ifndef DEVICE_CPU_PASS_H
#define DEVICE_CPU_PASS_H

#include "bench/device/cpu/analysis/iteration.h"
#include "bench/device/cpu/analysis/races.h"
#include "bench/device/cpu/scheduler/pool.h"

struct Checker {
    CheckerOptions options;
    Arrays arrays;
    Suspects suspects;
    Table polls; /* as in RaceOptions */
    int64_t accesses, peak_bytes;
    bool downloaded;
    int launches_with_locks, launches_mixed;
    Iteration iteration;
    int64_t accesses_in_repeats;
};

/* What a replay gives a doubtful read in place of the value in memory. */
typedef struct Alteration {
    enum { ALTER_NOTHING, ALTER_RACING_READS, ALTER_UNSET_READS, ALTER_EARLY_READS } what;
    int rubbish, only;   /* as in Unset */
    Staleness staleness; /* for ALTER_RACING_READS */
    /* For ALTER_EARLY_READS, the journal of an undone run. A suspect's first load, which came before the
     * store that it races with, is given the final value from this run. */
    const Journal *outcome;
} Alteration;

typedef struct Pass {
    Alteration alteration;
    bool only_journal;    /* whether to leave out the analyses */
    int64_t access_limit; /* for a replay, which faults beyond it; 0 for the first run, which has a budget */
    /* pass_run fills in the remaining members. */
    Journal journal;
    int64_t accesses;
    bool has_locks;
    bool can_mix;    /* as races_can_mix says */
    bool incomplete; /* it gave up watching within a block */
} Pass;

/* Runs the launch once under the analyses and its own observers. Returns false if it faults. */
bool pass_run(Checker *checker, Pool *pool, GridRun *grid_run, Pass *pass);

/* Runs the launch under the checker: all of it, or as many of its turns as the budget allows, which
 * `grid_run->unclaimed.first` then gives. False if it faults. In replay.c. */
bool checker_run(Checker *checker, Pool *pool, GridRun *grid_run);

/* Marks every unset byte as set. This is needed after blocks have run unwatched or been skipped, since their
 * writes were not seen. */
void checker_assume_all_set(Checker *checker);

#endif
