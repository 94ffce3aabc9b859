#include "bench/run/worker/count.h"

#include "bench/device/cpu/analysis/counter.h"
#include "bench/device/cpu/analysis/follower.h"
#include "bench/image/image.h"
#include "bench/model/launch.h"
#include "bench/run/worker/convert.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Of one block, past which tracing it would take a minute or more. A `timeout_s` over 10 raises it in
 * proportion. */
static double most_steps_of_a_block(const Job *job) {
    return 1e9 * fmax(1, job->settings.timeout_s / 10);
}

typedef struct Counting {
    Worker *worker;
    Counter *counter;
    PbTarget target;
    Dataset dataset; /* its inputs lie in the worker's device buffers, since the CPU device's memory is the
                        host's */
    PbCost cost;
    bool filled;
    Follower follower;
} Counting;

static const DeviceBuffer *device_buffer_holding(const Worker *worker, const void *address) {
    for (const DeviceBuffer *device_buffer = worker->device_buffers;
         device_buffer <= &worker->device_buffers[BUFFER_WORKSPACE]; device_buffer++)
        if (device_buffer->name &&
            (uintptr_t)address - (uintptr_t)device_buffer->data < (uintptr_t)device_buffer->bytes)
            return device_buffer;
    return NULL;
}

static bool find_array(void *worker, const void *address, DeviceArray *array) {
    const DeviceBuffer *device_buffer = device_buffer_holding(worker, address);
    if (device_buffer)
        *array = (DeviceArray){device_buffer->data, device_buffer->bytes};
    return device_buffer != NULL;
}

static bool find_place(void *worker, const void *address, Place *place) {
    const DeviceBuffer *device_buffer = device_buffer_holding(worker, address);
    if (device_buffer) {
        *place = (Place){.offset = (const unsigned char *)address - device_buffer->data,
                         .bytes = device_buffer->bytes};
        text_copy(place->array, sizeof place->array, device_buffer->name);
    }
    return device_buffer != NULL;
}

static enum BlockChoice choose_block(void *context, int64_t block) {
    const Counting *counting = context;
    return block == counting->follower.block ? BLOCK_WATCH : counter_choose(counting->counter, block);
}

static bool place(Worker *worker, int index, const char *name, int64_t bytes) {
    DeviceBuffer *device_buffer = &worker->device_buffers[index];
    if (!device_buffer_reserve(worker, index, bytes))
        return false;
    *device_buffer = (DeviceBuffer){
        .region = device_buffer->region, .data = device_buffer->region.base, .bytes = bytes, .name = name};
    return true;
}

/* False if memory is short, or an input cannot be read. */
static bool place_buffers(Counting *counting) {
    Worker *worker = counting->worker;
    const PbWorkload *workload = worker->workload;
    const Settings *settings = &worker->job->settings;
    PbProblem *problem = &worker->job->problem;
    PbMessage why;
    Error error;
    if (settings->input && workload->read_input &&
        !workload->read_input(workload, settings->input, problem, &why))
        return false;
    device_buffers_release(worker);
    Dataset *dataset = &counting->dataset;
    *dataset = dataset_describe(workload, problem);
    if (dataset_device_bytes(dataset) > 0.8 * (double)host_free_bytes() ||
        !problem_count_data(workload, problem, (PbDraw){(uint64_t)settings->seed, false}, &error))
        return false;
    *dataset = dataset_describe(workload, problem);
    counting->cost = workload->cost(workload, problem);
    for (int i = 0; i <= BUFFER_WORKSPACE; i++)
        worker->device_buffers[i].name = NULL;
    for (int i = 0; i < dataset->count; i++) {
        if (!place(worker, i, dataset->buffer[i].name, pb_buffer_bytes(&dataset->buffer[i])))
            return false;
        dataset->input[i] = pb_is_filled(&dataset->buffer[i]) ? worker->device_buffers[i].data : NULL;
    }
    return true;
}

static void fill_inputs(Counting *counting) {
    const Dataset *dataset = &counting->dataset;
    const Settings *settings = &counting->worker->job->settings;
    const PbBuffer *pixels = &dataset->buffer[0];
    Error ignored; /* the checks have read the same picture */
    if (counting->filled)
        return;
    dataset->workload->fill(dataset->workload, &dataset->problem, (PbDraw){(uint64_t)settings->seed, false},
                            dataset->input);
    if (settings->input && !dataset->workload->read_input)
        image_read(settings->input, pixels->channels, dataset->input[0], pixels->extent.x, pixels->extent.y,
                   &ignored);
    counting->filled = true;
    for (int i = 0; i < dataset->count; i++)
        counting->filled &= dataset->buffer[i].role != PB_INOUT;
}

enum { AS_IT_IS = -1 };

/* `rubbish` is the byte that fills the outputs and the workspace beforehand, or AS_IT_IS. */
static bool launch(Counting *counting, Subject *subject, bool every_block, int rubbish, Counts *counts) {
    Worker *worker = counting->worker;
    const Dataset *dataset = &counting->dataset;
    const double blocks = fmax(1, (double)pb_volume(subject->geometry.grid));
    worker_announce(worker, subject, "being given its inputs", worker_host_limit(worker, &dataset->problem));
    fill_inputs(counting);
    for (int i = 0; i <= BUFFER_WORKSPACE && rubbish != AS_IT_IS; i++)
        if (worker->device_buffers[i].name && (i == BUFFER_WORKSPACE || !dataset->input[i]))
            memset(worker->device_buffers[i].data, rubbish, (size_t)worker->device_buffers[i].bytes);

    const Job *job = worker->job;
    const bool follows = job->followed_block >= 0;
    counting->follower = (Follower){.block = job->followed_block,
                                    .thread = (int)job->followed_thread,
                                    .find_place = find_place,
                                    .context = worker};
    /* `choose` is given the first observer's `self`. */
    const Observer observers[] = {
        {.self = counting}, counter_observer(counting->counter), follower_observer(&counting->follower)};
    const Watch watch = follows ? (Watch){observers, PB_COUNT(observers), choose_block, NULL}
                                : (Watch){&observers[1], 1, counter_choose, counter_only};
    Work work = work_of(worker, subject, &dataset->problem, &subject->geometry);
    work.launch.target = &counting->target;
    work.watch = &watch;
    Fault fault;
    if (subject->kernel->convert && !convert_inputs(worker, subject, dataset, work.launch.workspace,
                                                    subject->geometry.workspace_bytes, &fault))
        return worker_fault(worker, &fault);
    const double work_to_run = (counting->cost.steps + counting->cost.bytes) / (every_block ? 1 : blocks);
    worker_announce(worker, subject, "being counted", 20 + work_to_run / 1e6);
    counter_start(counting->counter, (CounterOptions){.find_array = find_array,
                                                      .context = worker,
                                                      .steps = counting->cost.steps,
                                                      .run_every_block = every_block});
    if (!worker->ops->run(worker->device, &work, ORDER_FORWARD, &fault))
        return worker_fault(worker, &fault);
    record_clear(&counts_type, counts);
    counter_finish(counting->counter, counts);
    if (follows) {
        Text accesses = {0};
        text_add_followed_accesses(&accesses, &counting->follower);
        free(subject->result->notes);
        subject->result->notes = text_take(&accesses);
    }
    return worker_collect_prints(worker, NULL);
}

static bool has_several_launches(const Counts *counts) {
    const Demand *demands = counts->demands.items;
    return counts->demands.count > 1 || (counts->demands.count == 1 && demands[0].launches > 1);
}

static bool same_traffic(const Counts *a, const Counts *b) {
    return a->global_load_sectors == b->global_load_sectors &&
           a->global_store_sectors == b->global_store_sectors &&
           a->shared_load_wavefronts == b->shared_load_wavefronts &&
           a->atomics_on_one_address == b->atomics_on_one_address && a->blocks == b->blocks;
}

/* Where blocks pass results to each other, those outside the sample must run too. If the case is too large
 * for that, its counts stand only if they do not depend on what the missing blocks would have written. */
static bool count_case(Counting *counting, Subject *subject) {
    Counts *counts = &subject->result->counts;
    const bool small = counting->cost.steps + counting->cost.bytes <= CPU_WORK_LIMIT;
    const bool reads_back = subject->entry->variant.flags & PB_READS_BACK;
    const bool has_workspace = subject->geometry.workspace_bytes > 0;
    if (reads_back || (small && has_workspace))
        return !small || launch(counting, subject, true, 0, counts);
    if (!launch(counting, subject, false, has_workspace ? 0 : AS_IT_IS, counts))
        return false;
    if (!has_several_launches(counts) || counts->traced_blocks == counts->blocks)
        return true;
    if (small)
        return launch(counting, subject, true, 0, counts);
    Counts other;
    record_init(&counts_type, &other);
    const bool alive = launch(counting, subject, false, 1, &other);
    if (!alive || !same_traffic(counts, &other))
        record_clear(&counts_type, counts);
    record_clear(&counts_type, &other);
    return alive;
}

static bool admit(Counting *counting, Subject *subject) {
    Worker *worker = counting->worker;
    PbGeometry *geometry = &subject->geometry;
    PbMessage why;
    worker_announce(worker, subject, "being loaded", 60);
    subject->kernel = device_find_kernel(DEVICE_CPU, &subject->entry->variant, &why);
    worker->device_buffers[BUFFER_WORKSPACE].name = NULL;
    return subject->kernel &&
           launch_plan(subject->kernel, &counting->dataset.problem, subject->entry->block, &counting->target,
                       geometry, &why) &&
           counting->cost.steps / fmax(1, (double)pb_volume(geometry->grid)) <=
               most_steps_of_a_block(worker->job) &&
           (geometry->workspace_bytes == 0 ||
            place(worker, BUFFER_WORKSPACE, "workspace", geometry->workspace_bytes));
}

bool worker_count_job(Worker *worker) {
    Job *job = worker->job;
    DeviceInfo gpu;
    Error error;
    if (!record_from_json(&device_info_type, job->predicted_gpu, &gpu, &error))
        return worker_stop(worker, error.message);
    /* A kernel that fits its grid to the device must see the GPU's size, and none of its instructions. */
    Counting counting = {.worker = worker, .counter = counter_create(), .target = device_target(&gpu)};
    counting.target.arch = 0;
    record_clear(&device_info_type, &gpu);
    worker->fraction = 0;
    worker_announce(worker, NULL, "placing the buffers", worker_host_limit(worker, &job->problem));
    const bool placed = place_buffers(&counting);
    bool alive = true;
    for (size_t i = 0; alive && i < job->case_count; i++) {
        Subject subject = {.index = (int64_t)i, .entry = &job->cases[i], .result = &job->cases[i].result};
        worker->fraction = (double)i / (double)job->case_count;
        alive = !placed || !admit(&counting, &subject) || count_case(&counting, &subject);
        if (alive)
            worker_settle(worker, &subject);
    }
    counter_destroy(counting.counter);
    free((void *)job->problem.input);
    return alive;
}

double count_share_of_limit(const Job *job) {
    enum { USUAL_SHAPES = 3 };
    size_t most = USUAL_SHAPES;
    for (size_t i = 0, shapes = 0; job_predicts(job) && i < job->case_count; i++) {
        const Variant *variant = &job->cases[i].variant;
        const bool same = i > 0 && text_equal(variant->symbol, job->cases[i - 1].variant.symbol) &&
                          text_equal(variant->module, job->cases[i - 1].variant.module);
        shapes = same ? shapes + 1 : 1;
        most = shapes > most ? shapes : most;
    }
    return (double)USUAL_SHAPES / (double)most;
}

void count_skip_large(Worker *worker, Subject *subjects, size_t count, const char *too_large) {
    for (Subject *subject = subjects; subject < subjects + count; subject++) {
        if (subject->settled)
            continue;
        const bool checked =
            !worker->workload->fixed_data && (subject->launches > 0 || subject->entry->probed);
        result_set_status(subject->result, STATUS_SKIPPED, "%s%s", too_large,
                          checked ? PASSED_SMALL_SIZES : "");
        worker_settle(worker, subject);
    }
}
