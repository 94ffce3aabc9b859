/* Follows a launch whose racing reads change its result, but which corrects itself when it is repeated, as
 * `if (atomicMin(&distance[to], distance[from] + 1) > distance[from] + 1) *changed = 1;` does. Its races are
 * harmless only if the host does repeat it until nothing changes, and leaves its arrays alone until then. */
#ifndef DEVICE_CPU_ITERATION_H
#define DEVICE_CPU_ITERATION_H

#include "bench/device/cpu/analysis/journal.h"
#include "bench/device/cpu/analysis/suspects.h"
#include "bench/device/cpu/scheduler/grid_run.h"

/* {0} means that no iteration is under way. */
typedef struct Iteration {
    uint64_t launch;    /* a hash of the kernel, its shape and its arguments */
    bool flag_read;     /* whether the host has looked at something that may tell it when to stop */
    uint64_t unwatched; /* the launch of an iteration that went on unwatched, and is followed no more */
} Iteration;

/* Starts to follow the launch that has just been judged, whose unsettled arrays have been marked. Returns
 * false if another iteration is under way. */
bool iteration_begin(Checker *checker, const PbGrid *grid);

/* Call this after the first run of every watched launch, or part of one, with that run's writes. */
void iteration_note_launch(Checker *checker, const GridRun *grid_run, const Journal *written, bool is_whole);

/* These say that the host has read or written an array, or that blocks ran unwatched. A write outside every
 * array is given as NULL. */
void iteration_note_read(Checker *checker, const Array *array);
void iteration_note_write(Checker *checker, const Array *array);
void iteration_note_unwatched(Checker *checker);

/* Fails the races of an iteration that is under way, since nothing will now correct their effect. */
void iteration_abandon(Checker *checker);

#endif
