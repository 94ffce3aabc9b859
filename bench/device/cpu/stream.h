/* What a launch on the CPU device is given as its stream: where it runs, how, and who watches it. */
#ifndef DEVICE_CPU_STREAM_H
#define DEVICE_CPU_STREAM_H

#include "bench/device/cpu/analysis/checker.h"
#include "bench/device/cpu/scheduler/pool.h"

typedef struct Stream {
    Pool *pool;
    bool reverse, checked; /* as in a GridRun */
    const Watch *watch;    /* the observers of each launch, or NULL */
    Checker *checker;      /* or NULL; with one, the watch's `choose` is not asked */
    double
        seconds; /* once a launch has taken this long, only its corner and edge blocks run; 0 for no limit */
    bool skips_edges; /* not even those run then */
    Fault *fault;

    /* The remaining members are results. */
    bool faulted; /* after which pb_run_grid refuses every launch */
    /* How many of the latest launch's blocks ran, and how many the checker watched. */
    int64_t blocks_run, blocks_watched;
} Stream;

/* Calls the work's `enqueue` with this stream. False, with the stream's `fault`, if it refuses or faults. */
bool stream_enqueue(const Work *work, Stream stream);

#endif
