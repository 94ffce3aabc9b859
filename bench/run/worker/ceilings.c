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
                       .limit_s = LIMIT_SECONDS,
                       .expected_s = 1e-3,
                       .rival = true};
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

/* The medians of a few samples each, or NAN where there is no kernel. Only the last may lack one. */
static bool time_briefly(Worker *worker, Runner *runners, size_t count, double *microseconds) {
    Settings settings = settings_default();
    settings.min_samples = settings.max_samples = worker->info.kind == DEVICE_CPU ? 3 : 11;
    Telemetry clocks;
    const bool alive =
        sample_in_rounds(worker, runners, count - !runners[count - 1].work.kernel, &settings, 0, &clocks);
    for (size_t i = 0; i < count; i++) {
        microseconds[i] = median_interval(runners[i].samples.items, runners[i].samples.count).median;
        free(runners[i].samples.items);
    }
    return alive;
}

static bool measure_basic(Worker *worker, Ceilings *ceilings) {
    const bool gpu = worker->info.kind == DEVICE_CUDA;
    const double copy_bytes = gpu ? 0x1p30 : 0x1p26;
    const PbProblem fma = {.size = {(gpu ? 32 : 1) * worker->info.multiprocessors * PB_FMA_BLOCK_FLOPS}};
    PbProblem copy;
    Runner runners[3];
    double microseconds[3];
    if (!ceilings_copy_runner(worker, copy_bytes, &copy, &runners[2]) ||
        !make_runner(worker, "ceiling_fma", &fma, &runners[1]) ||
        !make_runner(worker, "ceiling_empty", &fma, &runners[0]) ||
        !time_briefly(worker, runners, 3, microseconds))
        return false;
    ceilings->empty_us = microseconds[0];
    ceilings->fma_gflops = (double)fma.size[0] / microseconds[1] / 1e3;
    ceilings->copy_gbps = copy_bytes / microseconds[2] / 1e3;
    return true;
}

static bool measure_tensor(Worker *worker, Ceilings *ceilings) {
    /* Like the kernel itself it is in the program only if that was built with CUDA. */
    __typeof__(pb_ceiling_tensor_flops) *flops_of = dlsym(RTLD_DEFAULT, "pb_ceiling_tensor_flops");
    const PbProblem problem = {.size = {worker->info.multiprocessors * (INT64_C(1) << 30)}};
    double microseconds;
    if (!flops_of || !slot_reserve(worker, SLOT_COPY_FROM, 1))
        return true;
    Runner runner;
    worker_announce(worker, NULL, "measuring the tensor cores", LIMIT_SECONDS);
    if (!make_runner(worker, "ceiling_tensor", &problem, &runner) ||
        !time_briefly(worker, &runner, 1, &microseconds))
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
