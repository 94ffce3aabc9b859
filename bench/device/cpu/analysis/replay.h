/* Doubtful reads are judged by experiment: the launch is undone and run again with other values for them. */
#ifndef DEVICE_CPU_REPLAY_H
#define DEVICE_CPU_REPLAY_H

#include "bench/device/cpu/analysis/pass.h"

/* This limits the number of replays, since a program may launch one kernel thousands of times. */
enum { LAUNCHES_JUDGED = 16 };

typedef struct Replays {
    Checker *checker;
    Pool *pool;
    GridRun grid_run; /* the blocks that the first run watched */
    Pass *first;
    int blamed; /* the unset read that `tainted` depends on */
    Journal tainted;
} Replays;

/* Runs the launch again as `pass`, of which the caller gives the alteration and frees the journal, and then
 * undoes its writes. Returns false if it faults. */
bool replay(Replays *replays, bool opposite_order, Pass *pass);

/* Whether the launch has shown a suspect of this kind, and a replay should judge it. */
static inline bool is_open(const Suspect *suspect, SuspectKind kind) {
    return suspect->kind == kind && suspect->seen && !suspect->fails && !suspect->dismissed &&
           suspect->launches_judged < LAUNCHES_JUDGED;
}

int count_open(const Suspects *suspects, SuspectKind kind);

/* These two are in racing_reads.c. The first dismisses racing reads that only wait for a flag. The second
 * judges the open ones, and needs the first run to have been undone. */
void dismiss_polls(Checker *checker);
void judge_racing_reads(Replays *replays);

#endif
