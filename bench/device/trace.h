/* Named NVTX ranges. They cost next to nothing unless a profiler listens, and nothing without the toolkit. */
#ifndef DEVICE_TRACE_H
#define DEVICE_TRACE_H

void trace_push(const char *name);
void trace_pop(void);

typedef enum Profiler {
    PROFILER_NONE,
    PROFILER_TRACING,   /* nsys: launches run as usual */
    PROFILER_REPLAYING, /* ncu or compute-sanitizer: each launch waits, for any length of time */
} Profiler;

/* What this process was started under, as its environment tells. */
Profiler trace_profiler(void);

#endif
