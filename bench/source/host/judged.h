/* Judges one result that a run of `main` computes, as each problem that it may be solving. */
#ifndef HOST_JUDGED_H
#define HOST_JUDGED_H

#include "bench/source/host/main_run.h"
#include "bench/source/host/values.h"

typedef struct Judged {
    const Computation *computation;
    const Match *match; /* the match that was right, or else the likeliest; NULL if there was none */
    ValuesVerdict verdict;
    Result result;
    const char *layout_mistake;
    bool is_finished_by_host;
} Judged;

/* The caller frees its `result`. */
Judged computation_judge(const MainTrial *trial, const Computation *whole);

#endif
