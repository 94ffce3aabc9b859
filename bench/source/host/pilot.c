#include "bench/source/host/pilot.h"

#include "bench/base/memory.h"
#include "bench/device/cpu/runtime/engine.h"
#include "bench/device/cpu/scheduler/guarded.h"
#include "bench/model/launch.h"
#include "bench/program/run.h"
#include "bench/run/worker/host_code.h"
#include "bench/source/module/adapter.h"

#include <dlfcn.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* This OpenMP function is declared by hand, since only the compiler that builds the program is sure to have
 * omp.h. */
void omp_set_num_threads(int threads);

enum {
    WARP = 32,
    PILOT_SECONDS = 120,
    ATTEMPT_SECONDS = 4,
    BLOCKED_SECONDS = 30,
    MOST_HANGS = 2,
    MOST_LARGE = 8,
    ROOM_BYTES = 1 << 20,
    POISONED_BYTES = 1 << 14,
    OUTPUT_BYTES = 64 << 20,
    LONGEST_SURVEYED = 1 << 24
};

/* Row i holds the sizes for a workload with i + 1 of them. They are unequal, so that swapped sizes are
 * caught. */
typedef int64_t PilotSizes[PB_MAX_SIZES][PB_MAX_SIZES];
static const PilotSizes whole_tiles = {{512}, {64, 32}, {32, 64, 96}, {8, 16, 32, 24}};
static const PilotSizes ragged = {{301}, {37, 21}, {21, 37, 29}, {5, 9, 7, 11}};
static const PilotSizes tiny = {{16}, {8, 4}, {4, 8, 12}, {2, 4, 8, 6}};
static const PilotSizes square = {{64}, {64, 64}, {64, 64, 64}, {64, 64, 64, 64}};
static const PilotSizes whole_large_tiles = {{8192}, {256, 128}, {128, 256, 32}, {16, 32, 32, 16}};

/* The pilot's findings so far, in memory that all of its processes share. */
typedef struct Progress {
    PilotOutcome outcome;
    PilotScore score;  /* the score of the attempt that is running */
    bool has_declined; /* that attempt declined its size, or had no room for the filter */
} Progress;

/* The state of one attempt. Each attempt runs in a short-lived process of its own, so nothing is freed. */
typedef struct Pilot {
    const PilotRequest *request;
    Progress *progress;
    const Attempt *attempt;
    const PbKernel *kernel;
    Dataset dataset;
    Work work;
    int64_t threads, launches; /* the threads of the largest launch, and the number of launches */
    int hangs;
} Pilot;

static const PbTarget target = {.multiprocessors = 1, .shared_limit = 48 << 10};

static bool describe(Pilot *pilot, PbProblem problem) {
    const PbWorkload *workload = pilot->request->workload;
    const ProbeRequest request = {workload, pilot->kernel, .problem = &problem};
    Error error;
    PbMessage why;
    if (!probe_admit(&request, &problem) ||
        !problem_count_data(workload, &problem, (PbDraw){.seed = 1}, &error))
        return false;
    pilot->dataset = dataset_describe(workload, &problem);
    PbLaunch *launch = &pilot->work.launch;
    pilot->work =
        (Work){.kernel = pilot->kernel,
               .launch = {.problem = &pilot->dataset.problem, .target = &target, .is_checked = true}};
    if (!launch_plan(pilot->kernel, launch->problem, (PbDim3){0}, &target, &launch->geometry, &why))
        return false;
    for (int i = 0; i < pilot->dataset.count; i++) {
        const int64_t bytes = pb_buffer_bytes(&pilot->dataset.buffer[i]);
        Region region; /* the runtime takes any address within its gap for a stray device pointer */
        if (!guarded_map(bytes + 2 * (int64_t)ROOM_BYTES, engine_gap(), &region))
            return false;
        launch->buffer[i] = region.base + ROOM_BYTES;
        launch->buffer_bytes[i] = bytes;
        memset(region.base + ROOM_BYTES + bytes, POISON_B,
               POISONED_BYTES); /* so that a read past the end shows */
    }
    return true;
}

static bool note_launch(void *context, const ObservedLaunch *launch) {
    Pilot *pilot = context;
    PilotOutcome *outcome = &pilot->progress->outcome;
    const int64_t threads = pb_volume(launch->grid) * pb_volume(launch->block);
    pilot->threads = threads > pilot->threads ? threads : pilot->threads;
    outcome->has_steps |= ++pilot->launches > 1;
    int known = 0;
    while (known < outcome->kernel_count && !text_starts_with(launch->kernel, outcome->kernels[known]))
        known++;
    if (known == outcome->kernel_count && known < MAX_PILOT_KERNELS)
        text_copy(outcome->kernels[outcome->kernel_count++], sizeof *outcome->kernels, launch->kernel);
    return false;
}

static HostCodeEnd call_entry(Pilot *pilot, const RuntimeObserver *observer) {
    RuntimeReport *report = xcalloc(1, sizeof *report);
    const RuntimeOptions options = {
        .observer = observer, .stop_at_failure = true, .unchecked = true, .leave_unlocated = true};
    pilot->threads = pilot->launches = 0;
    const HostCodeEnd end = host_code_call(&pilot->work, &pilot->dataset, &options, report);
    pilot->progress->outcome.needs_gpu |= end == HOST_CODE_NEEDS_GPU;
    pilot->progress->has_declined = end == HOST_CODE_DECLINED;
    return end;
}

static bool is_right_at(Pilot *pilot, const int64_t *size) {
    const bool is_square = size[0] == size[1];
    Dataset *dataset = &pilot->dataset;
    PbProblem problem = pilot->attempt->choice.problem;
    memcpy(problem.size, size, sizeof problem.size);
    const PbWorkload *workload = pilot->request->workload;
    const bool is_tiled =
        workload->size_count == 1 || workload->axes[1] != PB_NO_AXIS || pilot->attempt->is_one_block;
    for (int i = 0; i < workload->size_count && is_tiled && pilot->attempt->tile > 0; i++)
        problem.size[i] = (is_square ? 3 : 3 + i) * pilot->attempt->tile + size[i] % WARP;
    Error error;
    if (!describe(pilot, problem) || !dataset_allocate(dataset) ||
        !dataset_fill(dataset, (PbDraw){.seed = 1}, NULL, 1, &error))
        return false;
    const PbLaunch *launch = &pilot->work.launch;
    for (int i = 0; i < dataset->count; i++)
        if (dataset->input[i])
            memcpy(launch->buffer[i], dataset->input[i], (size_t)launch->buffer_bytes[i]);
        else
            memset(launch->buffer[i], POISON_A, (size_t)launch->buffer_bytes[i]);
    if (call_entry(pilot, NULL) != HOST_CODE_RETURNED)
        return false;
    for (int i = 0; i < dataset->count; i++)
        if (dataset->got[i])
            memcpy(dataset->got[i], launch->buffer[i], (size_t)launch->buffer_bytes[i]);
    Trial trial = {0};
    trial_compare(dataset, VARIANT_RUNS_HOST_CODE, POISON_A, &trial);
    return trial.finding == FOUND_RIGHT;
}

/* Whether the launch wrote just past a buffer. A kernel that leaves a sum for each block does so if it is
 * given too many blocks, although its first sum may be the right answer. */
static bool has_overrun(const Pilot *pilot) {
    const PbLaunch *launch = &pilot->work.launch;
    bool has = false;
    for (int i = 0; i < pilot->dataset.count; i++)
        for (size_t at = 0; at < sizeof(int64_t); at++)
            has |=
                ((const unsigned char *)launch->buffer[i])[launch->buffer_bytes[i] + (int64_t)at] != POISON_B;
    return has;
}

static void try_small_sizes(Pilot *pilot) {
    const int row = pilot->request->workload->size_count - 1;
    if (!is_right_at(pilot, whole_tiles[row]))
        return;
    pilot->progress->score =
        pilot->request->is_bare_kernel && has_overrun(pilot) ? RIGHT_BUT_OVERRUNS : RIGHT_AT_WHOLE_TILES;
    if (pilot->progress->score == RIGHT_AT_WHOLE_TILES && is_right_at(pilot, ragged[row]))
        pilot->progress->score = RIGHT_AT_BOTH;
}

static void try_one_size(Pilot *pilot, const PilotSizes sizes) {
    if (is_right_at(pilot, sizes[pilot->request->workload->size_count - 1]))
        pilot->progress->score = RIGHT_AT_WHOLE_TILES;
}

static void try_large_tiles(Pilot *pilot) {
    try_one_size(pilot, whole_large_tiles);
}

/* A function may take a size, and yet be right only at the one that its `main` passes. */
static void try_own_size(Pilot *pilot) {
    if (is_right_at(pilot, pilot->request->own_size))
        pilot->progress->score = RIGHT_AT_WHOLE_TILES;
}

/* A function for one small block may decline every other size. */
static void try_tiny(Pilot *pilot) {
    try_one_size(pilot, tiny);
}

/* A bare kernel's grid is square, so one with no bounds test is right only if the problem is square too. */
static void try_square(Pilot *pilot) {
    try_one_size(pilot, square);
}

/* Doubles one size until the grid stops growing or the function declines it. A grid such as `min(blocks,
 * 1024)` may be right only up to that size. A picture that is too tall for any grid is the GPU's limit, and
 * is not tried. */
static void survey_size(Pilot *pilot, int size) {
    const RuntimeObserver observer = {.context = pilot, .launching = note_launch};
    PilotOutcome *outcome = &pilot->progress->outcome;
    const int count = pilot->request->workload->size_count;
    int64_t threads = 0, volume = 0;
    bool has_grown = false;
    for (int64_t side = 32; side <= LONGEST_SURVEYED >> 3 * (count - 1); side *= 2) {
        PbProblem problem = pilot->attempt->choice.problem;
        for (int i = 0; i < count; i++)
            problem.size[i] = i == size ? side : 4;
        if (!describe(pilot, problem) || pilot->dataset.problem.size[size] < side ||
            dataset_device_bytes(&pilot->dataset) > 0x1p29 || pilot->work.launch.buffer_bytes[0] == volume)
            continue;
        const HostCodeEnd end = call_entry(pilot, &observer);
        if (end == HOST_CODE_DECLINED && threads > 0 && size == 0)
            outcome->declines_above = side / 2;
        if (end == HOST_CODE_FAILED ? count == 1 && threads > 0
                                    : end == HOST_CODE_RETURNED && has_grown && pilot->threads <= threads &&
                                          (count == 1 || pilot->threads > 0))
            outcome->capped_from[size] = side;
        outcome->fails_at_cap |= outcome->capped_from[size] > 0 && end == HOST_CODE_FAILED;
        if (outcome->capped_from[size] > 0 || (end != HOST_CODE_RETURNED && threads > 0))
            return;
        has_grown |= threads > 0 && pilot->threads > threads && side > 1024;
        threads = pilot->threads;
        volume = count == 1 ? pilot->work.launch.buffer_bytes[0] : 0;
    }
}

static int64_t threads_at(Pilot *pilot, int64_t length) {
    const RuntimeObserver observer = {.context = pilot, .launching = note_launch};
    PbProblem problem = pilot->attempt->choice.problem;
    problem.size[0] = length;
    return describe(pilot, problem) && call_entry(pilot, &observer) == HOST_CODE_RETURNED ? pilot->threads
                                                                                          : 0;
}

/* One element past a power of two takes another block, unless a `float` has rounded it away. */
static void survey_rounding(Pilot *pilot) {
    const int64_t exact = LARGEST_EXACT_FLOAT / 16;
    if (threads_at(pilot, exact + 1) <= threads_at(pilot, exact))
        return;
    const int64_t threads = threads_at(pilot, LARGEST_EXACT_FLOAT);
    pilot->progress->outcome.rounds_size =
        threads > 0 && threads_at(pilot, LARGEST_EXACT_FLOAT + 1) == threads;
}

static void survey(Pilot *pilot) {
    for (int size = 0; size < pilot->request->workload->size_count; size++)
        survey_size(pilot, size);
}

/* Runs `work` in a child process, and returns false if the child had to be killed. The limit is on processor
 * time, so that a busy machine does not change the outcome. */
static bool in_child(Pilot *pilot, void (*work)(Pilot *)) {
    const pid_t pid = fork();
    if (pid == 0) {
        setrlimit(RLIMIT_CPU, &(struct rlimit){ATTEMPT_SECONDS, ATTEMPT_SECONDS});
        alarm(BLOCKED_SECONDS); /* after a crash inside malloc it would wait for the heap's lock for ever */
        void *module = dlopen(pilot->request->module, RTLD_NOW | RTLD_LOCAL);
        int *binding = module ? dlsym(module, BINDING_SYMBOL) : NULL;
        pilot->kernel = module ? dlsym(module, "pb_cpu_" ADAPTER_SYMBOL) : NULL;
        pilot->progress->outcome.needs_gpu |= !pilot->kernel;
        if (binding)
            *binding = pilot->attempt->binding;
        if (pilot->kernel)
            work(pilot);
        _exit(EXIT_OK);
    }
    int status = 0;
    return pid > 0 && waitpid(pid, &status, 0) == pid &&
           !(WIFSIGNALED(status) && (WTERMSIG(status) == SIGKILL || WTERMSIG(status) == SIGALRM));
}

static void try_attempts(Pilot *pilot, void (*try_one)(Pilot *), size_t count, PilotScore enough) {
    PilotOutcome *outcome = &pilot->progress->outcome;
    for (size_t i = 0;
         i < count && outcome->score < enough && pilot->hangs < MOST_HANGS && !outcome->needs_gpu; i++) {
        pilot->attempt = &pilot->request->attempts[i];
        pilot->progress->score = RIGHT_NOWHERE;
        pilot->hangs += !in_child(pilot, try_one);
        if (pilot->progress->score > outcome->score) {
            outcome->score = pilot->progress->score;
            outcome->chosen = i;
        }
        /* A kernel that is right nowhere is diagnosed in the first attempt that it takes. */
        if (pilot->request->is_bare_kernel && outcome->score == RIGHT_NOWHERE && outcome->chosen == i &&
            pilot->progress->has_declined)
            outcome->chosen++;
    }
}

/* Runs every attempt. It is called in place of a program's `main`, in the child process and scratch folder
 * that program_run provides. */
static void run_attempts(void *context, void *shared) {
    const PilotRequest *request = context;
    Pilot pilot = {.request = request, .progress = shared};
    PilotOutcome *outcome = &pilot.progress->outcome;
    omp_set_num_threads(1); /* the parent's team of threads is not in this process */
    try_attempts(&pilot, try_small_sizes, request->count, RIGHT_AT_BOTH);
    if (!request->is_bare_kernel && pilot.progress->has_declined)
        try_attempts(&pilot, try_tiny, request->count, RIGHT_AT_WHOLE_TILES);
    pilot.hangs = 0; /* those were unlikely attempts, such as one with a filter as wide as the picture */
    if (!request->is_bare_kernel || request->workload->axes[1] != PB_NO_AXIS)
        try_attempts(&pilot, request->is_bare_kernel ? try_square : try_large_tiles,
                     request->count < MOST_LARGE ? request->count : MOST_LARGE, RIGHT_AT_WHOLE_TILES);
    if (request->own_size)
        try_attempts(&pilot, try_own_size, request->count < MOST_LARGE ? request->count : MOST_LARGE,
                     RIGHT_AT_WHOLE_TILES);
    pilot.attempt = &request->attempts[outcome->chosen];
    if (!request->is_bare_kernel)
        in_child(&pilot, survey);
    if (request->may_round_size && request->workload->size_count == 1 && !request->workload->count &&
        outcome->capped_from[0] == 0)
        in_child(&pilot, survey_rounding);
    _exit(EXIT_OK);
}

bool pilot_run(const PilotRequest *request, PilotOutcome *outcome, Error *error) {
    const ProgramRequest program = {.module = request->module,
                                    .seconds = PILOT_SECONDS,
                                    .output_bytes = OUTPUT_BYTES,
                                    .result_bytes = sizeof(Progress),
                                    .before = run_attempts,
                                    .context = (void *)request};
    ProgramOutcome ran;
    const bool ok = program_run(&program, &ran, error);
    *outcome = ((const Progress *)ran.result)->outcome;
    outcome->chosen = outcome->chosen < request->count ? outcome->chosen : 0;
    program_outcome_free(&ran);
    return ok;
}
