#include "bench/device/cpu/runtime/engine.h"

#include "bench/base/process.h"
#include "bench/device/cpu/analysis/pass.h"
#include "bench/device/cpu/runtime/hazards.h"
#include "bench/device/cpu/runtime/state.h"
#include "bench/device/cpu/scheduler/core.h"
#include "bench/device/cpu/scheduler/faults.h"
#include "bench/device/cpu/scheduler/guarded.h"
#include "bench/device/cpu/scheduler/signals.h"
#include "bench/device/cpu/stream.h"

#include <unistd.h>

/* Watching an access is many times slower than making it, so each launch and each program has a budget of
 * accesses. Once the program's is spent, only the first few launches from each line are watched. */
enum { WATCHED_IN_A_LAUNCH = 10000000, WATCHED_IN_A_PROGRAM = 30000000, ALWAYS_WATCHED_LAUNCHES = 2 };
enum { SMALL_LAUNCH_THREADS = 1 << 15 };

static Checker *checker;

/* Why a thread of the running launch gave up, if that was no fault of the kernel's. */
static const char *_Atomic lacking;
static _Atomic int64_t exceeded_bound, excess_shared;
static int64_t shared_room;

int64_t engine_gap(void) {
    static int64_t gap;
    return gap ? gap : (gap = guarded_widest_gap());
}

/* A child process has none of its parent's threads, so it needs a pool of its own. */
static Pool *find_pool(void) {
    static Pool *pool;
    static pid_t owner;
    if (!pool || owner != getpid())
        pool = pool_create(process_cores() < MAX_CORES ? process_cores() : MAX_CORES, engine_gap());
    owner = getpid();
    return pool;
}

static Checker *find_checker(void) {
    if (!checker)
        checker =
            checker_create((CheckerOptions){.known_memory_only = true, .access_budget = WATCHED_IN_A_LAUNCH});
    return checker;
}

void engine_reset(void) {
    checker_destroy(checker);
    checker = NULL;
}

GridOutcome engine_run(const PbKernelCall *call, int64_t nth_from_its_line, double seconds,
                       int64_t room_for_static_shared) {
    const bool is_checked =
        !runtime.options.unchecked ||
        (runtime.options.checks_small_launches && runtime.report->launches > 1 &&
         pb_volume(call->grid.grid) * pb_volume(call->grid.block) <= SMALL_LAUNCH_THREADS);
    const bool is_watched = is_checked && (nth_from_its_line <= ALWAYS_WATCHED_LAUNCHES ||
                                           checker_accesses(checker) < WATCHED_IN_A_PROGRAM);
    const Observer counting = counter_observer(runtime.options.counter);
    const Watch watch = {.observers = &counting, .observer_count = 1};
    GridOutcome outcome = {0};
    Stream stream = {.pool = find_pool(),
                     .reverse = runtime.options.reverse,
                     .checked = is_checked,
                     .watch = is_watched && runtime.options.counter ? &watch : NULL,
                     .checker = is_watched ? find_checker() : NULL,
                     .seconds = seconds,
                     .skips_edges = runtime.options.skips_edges,
                     .fault = &outcome.fault};
    lacking = NULL;
    exceeded_bound = excess_shared = 0;
    shared_room = room_for_static_shared;
    PbMessage why;
    signals_catch();
    outcome.faulted = !stream.pool || !pb_run_grid(&stream, &call->grid, &why);
    signals_restore();
    outcome.lacking = outcome.faulted && !stream.faulted ? "a great deal of memory" : lacking;
    outcome.exceeded_bound = exceeded_bound;
    outcome.excess_shared = excess_shared;
    outcome.blocks_run = stream.blocks_run;
    outcome.blocks_watched = stream.blocks_watched;
    /* Unseen writes may have set any byte. A module built by Clang has no hooks, and so shows no accesses. */
    if (!is_watched || checker_accesses(checker) == 0 || outcome.faulted)
        checker_assume_all_set(find_checker());
    if (is_watched)
        hazards_report(checker);
    return outcome;
}

void engine_finish(void) {
    checker_finish(checker, runtime.options.needs_inputs);
    hazards_report(checker);
}

bool runtime_find_array(void *unused, const void *address, DeviceArray *array) {
    (void)unused;
    const Array *found = checker ? arrays_find(&checker->arrays, address) : NULL;
    if (found)
        *array = (DeviceArray){found->base, found->bytes};
    return found != NULL;
}

bool engine_is_replaying(void) {
    return checker_is_replaying(checker);
}

bool engine_is_in_kernel(void) {
    return this_core != NULL;
}

int64_t engine_block_number(void) {
    return ((int64_t)pb_block_idx.z * pb_grid_dim.y + pb_block_idx.y) * pb_grid_dim.x + pb_block_idx.x;
}

void engine_refuse_call_from_kernel(void) {
    if (!this_core)
        return;
    lacking = "a CUDA call within a kernel";
    fault_raise(FAULT_OTHER, "made a launch or a CUDA call, which needs a GPU");
}

/* __launch_bounds__ is enforced only for a program's launches, as the harness tries kernels at any block
 * shape. */
void pb_check_launch_bounds(long long most_threads) {
    if (!runtime.in_call || !this_core || pb_block_dim.x * pb_block_dim.y * pb_block_dim.z <= most_threads)
        return;
    exceeded_bound = most_threads;
    fault_raise(FAULT_OTHER, "is in a larger block than the kernel's __launch_bounds__ allow");
}

void pb_check_static_shared(size_t bytes) {
    if (!runtime.in_call || !this_core || (int64_t)bytes <= shared_room)
        return;
    excess_shared = (int64_t)bytes;
    fault_raise(FAULT_OTHER, "is in a block with too much shared memory");
}

void engine_add_range(const MemoryRange *range) {
    const int fill = range->kind == MEMORY_DEVICE    ? 0 /* as new pages are */
                     : range->kind == MEMORY_ADOPTED ? (range->bytes > 0 ? range->base[0] : 0)
                     : range->kind == MEMORY_HEAP    ? ARRAY_SET
                                                     : ARRAY_HOST_VISIBLE;
    const char *unnamed = range->kind == MEMORY_HEAP ? "the heap" : "a buffer";
    checker_add_array(find_checker(), range->base, range->bytes, range->name[0] ? range->name : unnamed,
                      fill);
}

void engine_remove_range(const MemoryRange *range) {
    checker_remove_array(checker, range->base);
}

void engine_note_write(const void *to, const void *from, int64_t bytes) {
    checker_copy(checker, to, from, bytes);
}

static bool is_written(const Array *array, const unsigned char *byte) {
    return !array || array_state(array, byte) != BYTE_UNSET;
}

int64_t engine_note_download(const void *from, int64_t bytes) {
    checker_download(checker, from, bytes);
    hazards_report(checker);
    const Array *array = checker ? arrays_find(&checker->arrays, from) : NULL;
    int64_t unwritten = 0;
    while (unwritten < bytes && !is_written(array, (const unsigned char *)from + bytes - 1 - unwritten))
        unwritten++;
    return unwritten;
}

bool engine_is_written(const void *address) {
    return is_written(checker ? arrays_find(&checker->arrays, address) : NULL, address);
}
