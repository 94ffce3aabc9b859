#include "bench/device/trace.h"

#include <stdlib.h>

#if __has_include(<nvtx3/nvToolsExt.h>)
#include <nvtx3/nvToolsExt.h>
#else
#define nvtxRangePushA(name) ((void)(name))
#define nvtxRangePop() ((void)0)
#endif

void trace_push(const char *name) {
    nvtxRangePushA(name);
}

void trace_pop(void) {
    nvtxRangePop();
}

Profiler trace_profiler(void) {
    if (getenv("NSYS_PROFILING_SESSION_ID"))
        return PROFILER_TRACING;
    if (getenv("NV_COMPUTE_PROFILER_PERFWORKS_DIR") || getenv("NV_NSIGHT_INJECTION_PORT_BASE") ||
        getenv("NV_SANITIZER_INJECTION_PORT_BASE") || getenv("CUDA_INJECTION64_PATH"))
        return PROFILER_REPLAYING;
    return PROFILER_NONE;
}
