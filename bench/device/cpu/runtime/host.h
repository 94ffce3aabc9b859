/* Running a module's host code against the CPU device's CUDA runtime, and watching what it does.
 *
 *     runtime_adopt(input, bytes, "input", true);
 *     RuntimeReport *report = xcalloc(1, sizeof *report);
 *     runtime_call(call_solve, &arguments, &(RuntimeOptions){.stop_at_failure = true}, report);
 *     const Finding *failure = runtime_first(report, SEVERITY_FAILURE);
 *     runtime_reset();
 *
 * Like CUDA's own, the runtime belongs to the process: there is one, and one runtime_call at a time. */
#ifndef DEVICE_CPU_RUNTIME_HOST_H
#define DEVICE_CPU_RUNTIME_HOST_H

#include "bench/device/cpu/analysis/counter.h"
#include "bench/device/cpu/language/scheduler_calls.h"
#include "bench/device/cpu/runtime/report.h"

#include <stdio.h>

typedef enum MemoryKind {
    MEMORY_DEVICE,     /* cudaMalloc */
    MEMORY_ADOPTED,    /* device memory of the harness's */
    MEMORY_SYMBOL,     /* a __device__ or __constant__ variable */
    MEMORY_HEAP,       /* what malloc in a kernel hands out */
    MEMORY_MANAGED,    /* cudaMallocManaged */
    MEMORY_PINNED,     /* cudaMallocHost */
    MEMORY_REGISTERED, /* cudaHostRegister */
} MemoryKind;

/* Memory that a kernel may use. */
typedef struct MemoryRange {
    unsigned char *base;
    int64_t bytes;
    int64_t pitch; /* from cudaMallocPitch, or 0 */
    MemoryKind kind;
    char name[48]; /* the program's own, such as "d_a", or "" */
    PbSite site;   /* where it was allocated; the line is 0 if it was adopted */
} MemoryRange;

/* A copy or a memset that has been made: `rows` rows of `width` bytes. A plain one has one row. */
typedef struct Transfer {
    unsigned char *to;
    const unsigned char *from;                /* NULL for a memset */
    const MemoryRange *to_range, *from_range; /* NULL for ordinary host memory */
    int64_t width, rows, to_pitch, from_pitch;
    int value; /* of a memset */
    PbSite site;
} Transfer;

typedef enum ValueKind { VALUE_POINTER, VALUE_SIGNED, VALUE_UNSIGNED, VALUE_FLOAT, VALUE_OTHER } ValueKind;

/* A kernel's argument. It has been converted to the parameter's type, unless the kernel is overloaded or is a
 * template whose arguments are deduced. */
typedef struct LaunchArgument {
    void *value; /* its bytes, which an observer may change before the launch */
    size_t bytes;
    ValueKind kind;
    /* The remaining members describe a pointer argument. */
    const MemoryRange *range; /* the allocation that it points into, or NULL */
    size_t element_bytes;     /* 0 for void */
    ValueKind element_kind;
    bool is_const;
} LaunchArgument;

typedef struct ObservedLaunch {
    const char *kernel; /* as it is written: "reduce<256>" */
    PbSite site;
    PbDim3 grid, block;
    int64_t shared_bytes;
    const LaunchArgument *arguments;
    int argument_count;
    int64_t blocks_run; /* afterwards: fewer than the grid has if it faulted or was partly run */
} ObservedLaunch;

/* Any callback may be NULL. During one, all memory can be read and written. The ranges last until they are
 * freed, and all else that a callback is given only until it returns. */
typedef struct RuntimeObserver {
    void *context;
    void (*allocated)(void *context, const MemoryRange *range);
    void (*freeing)(void *context, const MemoryRange *range);
    /* From the host to the device or a symbol. The bytes have arrived, and the observer may change them. */
    void (*uploaded)(void *context, const Transfer *transfer);
    void (*downloaded)(void *context, const Transfer *transfer);
    void (*copied)(void *context, const Transfer *transfer); /* within the device, or within the host */
    void (*filled)(void *context, const Transfer *transfer);
    /* Only a legal launch is shown. If this returns false it is left out, and the program is not told. */
    bool (*launching)(void *context, const ObservedLaunch *launch);
    void (*launched)(void *context, const ObservedLaunch *launch);
    /* The host has waited for the device, so it may now read managed memory. */
    void (*waited)(void *context);
    void (*freeing_on_host)(void *context, const void *block); /* by free or delete, outside any CUDA call */
} RuntimeObserver;

/* The compiler fills a local array that has no initialiser with this byte. */
enum { UNSET_HOST_BYTE = 0xFE };

typedef struct RuntimeOptions {
    const RuntimeObserver *observer; /* may be NULL */
    bool stop_at_failure;            /* otherwise the program goes on where it would on a GPU */
    bool reverse;                    /* whether threads and blocks run in reverse order */
    bool unchecked;                  /* for timing: no analysis, and the host can touch device memory */
    /* With `unchecked`, the small launches after the first are analysed all the same. A sum's later passes
     * have several blocks only when its input is long. */
    bool checks_small_launches;
    /* A launch that has run for `launch_seconds`, or that takes all launches past `total_seconds`, runs only
     * its corner and edge blocks from then on, and the report says `partly_run`. 0 is no limit. */
    double launch_seconds, total_seconds;
    bool skips_edges; /* such a launch ends at once, for a caller that has no use for a part of it */
    /* If this is set, the runtime warns of a download whose end nothing has written, and drops what a kernel
     * prints after the host's last wait. */
    bool is_whole_program;
    bool empty_grids_warn; /* a launch of no blocks is only a warning, for a caller that judges the result */
    /* A program that only times its kernels may not fill their inputs. That fails if this is set, and
     * otherwise warns. */
    bool needs_inputs;
    /* malloc, new and cudaMallocManaged fill what they return with UNSET_HOST_BYTE. */
    bool spoils_host_memory;
    /* Blocks from malloc, calloc and new[] end against unmapped memory. The C library cannot free or grow
     * them. */
    bool guards_host_memory;
    /* No address in a kernel depends on the data, so a fault stands even after a launch was cut short. */
    bool addresses_ignore_values;
    /* `time` and std::random_device start from the same values in every run, so that seeds do. */
    bool repeats_seeds;
    /* Optional: opens something in place of a file that the host code would read and that is not there, or
     * returns NULL. */
    FILE *(*open_missing)(void *context, const char *path, const char *mode);
    void *files_context;
    bool leave_unlocated; /* the caller will call runtime_locate, perhaps in another process */
    Counter *counter;     /* the counter that observes the checked launches, or NULL */
} RuntimeOptions;

/* Finds the device array that holds an address. It is the callback for CounterOptions.find_array. */
bool runtime_find_array(void *unused, const void *address, DeviceArray *array);

/* Makes memory of the harness's count as device memory. During a runtime_call the pages that hold it are
 * closed to host code, so they must hold nothing else that is in use then. `is_set` is false for an output,
 * which a kernel must write before it reads. */
void runtime_adopt(void *base, int64_t bytes, const char *name, bool is_set);
void runtime_forget(void *base);

/* Calls `host_code(context)` with every check, and adds what is found to `report`, which starts as zeros.
 * It returns however the code ends, be it by exit(), a failed assert or a crash. After FINDING_HOST_CRASH the
 * process's heap may be damaged. Errors left by an earlier call are cleared, and allocations are kept. */
void runtime_call(void (*host_code)(void *context), void *context, const RuntimeOptions *options,
                  RuntimeReport *report);

/* For an observer: ends the runtime_call as soon as the present CUDA call is over. */
void runtime_stop(void);

/* Frees what host code has allocated and left, and forgets adopted memory. A module that keeps a pointer to
 * scratch memory in a static variable must not be called again after this. */
void runtime_reset(void);

#endif
