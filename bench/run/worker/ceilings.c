#include "bench/run/worker/ceilings.h"

#include "bench/run/worker/trial.h"
#include "kernels/ceilings/ceilings.h"

#include <dlfcn.h>
#include <math.h>
#include <stdlib.h>

static const double LIMIT_SECONDS = 120;

/* Launches it once, which loads it. Leaves `runner->work.kernel` NULL if the device has no such kernel. */
static bool make_runner(Worker *worker, const char *symbol, const PbProblem *problem, Runner *runner) {
    PbMessage why;
    Fault fault;
    const PbKernel *kernel =
        device_find_kernel(worker->info.kind, &(Variant){.symbol = (char *)symbol}, &why);
    *runner = (Runner){.work = {.launch = {.problem = problem, .target = &worker->target}, .label = symbol},
                       .limit_s = LIMIT_SECONDS};
    PbLaunch *launch = &runner->work.launch;
    if (!kernel || !kernel->plan(problem, (PbDim3){0}, &worker->target, &launch->geometry, &why))
        return true;
    launch->buffer[0] = worker->slots[SLOT_COPY_FROM].region.base;
    launch->buffer[1] = worker->slots[SLOT_COPY_TO].region.base;
    runner->work.kernel = kernel;
    return worker->ops->run(worker->device, &runner->work, ORDER_FORWARD, &fault) ||
           worker_fault(worker, &fault);
}

bool ceilings_copy_runner(Worker *worker, double bytes, PbProblem *problem, Runner *runner) {
    const int64_t half = (int64_t)ceil(fmax(bytes, 1) / 2);
    *problem = (PbProblem){.size = {half}};
    *runner = (Runner){0};
    worker_announce(worker, NULL, "preparing the copy", LIMIT_SECONDS);
    const bool mapped = worker->slots[SLOT_COPY_FROM].region.bytes >= half &&
                        worker->slots[SLOT_COPY_TO].region.bytes >= half;
    if (!mapped && (bytes > 0.9 * (double)worker->ops->free_bytes(worker->device) ||
                    !slot_reserve(worker, SLOT_COPY_FROM, half) || !slot_reserve(worker, SLOT_COPY_TO, half)))
        return true;
    Fault fault;
    if (!worker->ops->fill(worker->device, worker->slots[SLOT_COPY_FROM].region.base, POISON_B, half, &fault))
        return worker_fault(worker, &fault);
    return make_runner(worker, "ceiling_copy", problem, runner);
}

/* The median of a few samples, or NAN if there is no kernel. */
static bool time_alone(Worker *worker, Runner *runner, double *microseconds) {
    Settings settings = settings_default();
    settings.min_samples = settings.max_samples = worker->info.kind == DEVICE_CPU ? 3 : 11;
    Telemetry clocks;
    const bool alive = !runner->work.kernel || sample_in_rounds(worker, runner, 1, &settings, 0, &clocks);
    *microseconds = median_interval(runner->samples.items, runner->samples.count).median;
    free(runner->samples.items);
    return alive;
}

static bool time_kernel(Worker *worker, const char *symbol, const PbProblem *problem, double *microseconds) {
    Runner runner;
    worker_announce(worker, NULL, "measuring the ceilings", LIMIT_SECONDS);
    return make_runner(worker, symbol, problem, &runner) && time_alone(worker, &runner, microseconds);
}

static bool measure_basic(Worker *worker, Ceilings *ceilings) {
    const bool gpu = worker->info.kind == DEVICE_CUDA;
    const double copy_bytes = gpu ? 0x1p30 : 0x1p26;
    const PbProblem fma = {.size = {(gpu ? 32 : 1) * worker->info.multiprocessors * PB_FMA_BLOCK_FLOPS}};
    PbProblem copy;
    Runner runner;
    double copy_us, fma_us;
    if (!ceilings_copy_runner(worker, copy_bytes, &copy, &runner) || !time_alone(worker, &runner, &copy_us) ||
        !time_kernel(worker, "ceiling_fma", &fma, &fma_us) ||
        !time_kernel(worker, "ceiling_empty", &fma, &ceilings->empty_us))
        return false;
    ceilings->copy_gbps = copy_bytes / copy_us / 1e3;
    ceilings->fma_gflops = (double)fma.size[0] / fma_us / 1e3;
    return true;
}

static bool measure_tensor(Worker *worker, Ceilings *ceilings) {
    /* Like the kernel itself it is in the program only if that was built with CUDA. */
    __typeof__(pb_ceiling_tensor_flops) *flops_of = dlsym(RTLD_DEFAULT, "pb_ceiling_tensor_flops");
    const PbProblem problem = {.size = {worker->info.multiprocessors * (INT64_C(1) << 30)}};
    double microseconds;
    if (!flops_of || !slot_reserve(worker, SLOT_COPY_FROM, 1))
        return true;
    if (!time_kernel(worker, "ceiling_tensor", &problem, &microseconds))
        return false;
    ceilings->tensor_gflops = flops_of(&problem, &worker->target) / microseconds / 1e3;
    return true;
}

bool ceilings_measure(Worker *worker, bool tensor) {
    Ceilings *ceilings = &worker->job->ceilings;
    const bool basic = isnan(ceilings->empty_us);
    tensor = tensor && isnan(ceilings->tensor_gflops) && worker->info.kind == DEVICE_CUDA;
    if ((!basic && !tensor) || worker->profiler == PROFILER_REPLAYING)
        return true;
    trace_push("ceilings");
    const bool alive =
        (!basic || measure_basic(worker, ceilings)) && (!tensor || measure_tensor(worker, ceilings));
    trace_pop();
    if (alive)
        channel_send_record(&worker->channel, "ceilings", &ceilings_type, ceilings);
    return alive;
}
