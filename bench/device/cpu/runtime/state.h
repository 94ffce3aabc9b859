/* What the runtime's files share. */
#ifndef DEVICE_CPU_RUNTIME_STATE_H
#define DEVICE_CPU_RUNTIME_STATE_H

#include "bench/device/cpu/language/runtime_calls.h"
#include "bench/device/cpu/runtime/allocations.h"

typedef struct Runtime {
    RuntimeOptions options;
    RuntimeObserver observer;
    RuntimeReport *report;
    bool active;   /* within runtime_call */
    bool stopping; /* the program ends when the present CUDA call does */
    bool in_call;  /* within a CUDA call, which is at `site` */
    PbSite site;
    cudaError_t last_error;
    /* A kernel's fault spoils the context for good, but the host learns of it only when it next waits. */
    cudaError_t unseen_fault, sticky_error;
    bool has_failed_assertion; /* that fault was a kernel's `assert` or `__trap()` */

    int64_t first_time, random_draws; /* what `time` first found, and the calls of std::random_device */
    double kernel_seconds;
    size_t limits[cudaLimitPersistingL2CacheSize + 1]; /* 0 for the default */
} Runtime;

/* A program has one runtime, as it has one CUDA context, and its calls carry no handle to it. */
extern Runtime runtime;

/* The body of every CUDA call. After a kernel's fault the work is left out, and the fault returned. */
#define CUDA_CALL(site, work) call_leave(call_enter(site) ? (work) : runtime.sticky_error)

/* The body of the few calls that a kernel may also make, around its own launches. In a kernel they do
 * nothing. */
#define CUDA_CALL_ANYWHERE(site, work) (engine_is_in_kernel() ? cudaSuccess : CUDA_CALL(site, work))

/* Takes the runtime's lock. False if the context is spoilt. */
bool call_enter(PbSite site);
/* Keeps `status` for cudaGetLastError, closes device memory to the host, and may end the program. */
cudaError_t call_leave(cudaError_t status);

/* Adds a finding at the present call's line. It may return NULL. */
Finding *call_report(FindingKind kind, Severity severity, const char *format, ...) PRINTF_LIKE(3);
/* Adds a failure at the present call's line, and evaluates to `status`. */
#define call_refuse(status, kind, ...) (call_report(kind, SEVERITY_FAILURE, __VA_ARGS__), status)

/* Leaves the host code for good, and goes back to runtime_call. */
_Noreturn void call_abandon(void);

/* The host waits for the work that has been queued in a stream, which for NULL is all. Returns the error of a
 * kernel that faulted. */
cudaError_t streams_wait(cudaStream_t stream);
/* The place of work that is being queued now. */
QueuePlace streams_place(cudaStream_t stream);
cudaError_t streams_check(cudaStream_t stream);
void streams_reset(void);

/* These do a copy or a memset at once. The caller must be within a CUDA call. */
cudaError_t copy_now(const PbCopy *copy);
cudaError_t fill_now(const PbCopy *rows, int value);

size_t limit_value(cudaLimit limit);

#endif
