/* The life of a job: admit, check at small sizes, check at full size, time, check again on new inputs. */
#include "bench/run/worker/worker.h"

#include "bench/base/file.h"
#include "bench/base/memory.h"
#include "bench/base/trouble.h"
#include "bench/image/image.h"
#include "bench/model/launch.h"
#include "bench/run/worker/convert.h"
#include "bench/run/worker/count.h"
#include "bench/run/worker/measure.h"
#include "bench/run/worker/verify.h"
#include "bench/run/worker/watchdog.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double LOAD_LIMIT_SECONDS = 300; /* the driver may have to compile PTX */

/* The most steps plus bytes at which RUN_SMALL checks a case's own size. */
static const double SMALL_WORK = 1e7;

typedef struct Phases {
    Worker *worker;
    Subject *subjects;
    size_t count;
    Dataset dataset;
    bool fits;
    PbMessage too_large; /* Why the problem does not fit, if `fits` is false. */
} Phases;

static bool fits_cpu_device(const Worker *worker, PbMessage *why) {
    const PbCost cost = worker->workload->cost(worker->workload, &worker->job->problem);
    const Settings *settings = &worker->job->settings;
    const double limit = settings_cpu_limit(settings, count_share_of_limit(worker->job));
    return worker->info.kind != DEVICE_CPU || cost.steps + cost.bytes <= limit ||
           pb_refuse(why,
                     "too large for the CPU device: %.2g steps, and the limit is %.2g (\"%s\" raises it)",
                     cost.steps + cost.bytes, limit, settings->cpu_steps > 0 ? "cpu_steps" : "timeout_s");
}

static bool refuse_memory(const char *where, double needed, double available, PbMessage *why) {
    Text text = {0};
    text_add(&text, "it needs ");
    text_add_byte_size(&text, needed);
    text_add(&text, " of %s memory, and ", where);
    text_add_byte_size(&text, available);
    pb_refuse(why, "%s are free", text.data);
    text_free(&text);
    return false;
}

static double held_bytes(const Worker *worker) {
    double held = 0;
    for (int i = 0; i < BUFFER_COUNT; i++)
        held += (double)worker->device_buffers[i].region.bytes;
    return held;
}

static bool fits_memory(Worker *worker, const Dataset *dataset, PbMessage *why) {
    const double device = dataset_device_bytes(dataset);
    const double host = dataset_host_bytes(dataset) + (worker->info.kind == DEVICE_CPU ? device : 0);
    if (device < 0x1p20)
        return true;
    if (held_bytes(worker) + 3 * device > (double)worker->ops->free_bytes(worker->device))
        device_buffers_release(worker); /* This frees the memory that earlier sizes left mapped. */
    const double device_free = (double)worker->ops->free_bytes(worker->device) + held_bytes(worker);
    if (device > device_free)
        return refuse_memory("device", device, device_free, why);
    return host < 0.9 * (double)host_free_bytes() ||
           refuse_memory("host", host, (double)host_free_bytes(), why);
}

/* Whether the launch is legal here. Records its facts on the way. */
static bool admit(Worker *worker, Subject *subject, PbMessage *why) {
    const PbProblem *problem = &worker->job->problem;
    PbGeometry *geometry = &subject->geometry;
    Result *result = subject->result;
    subject->kernel = device_find_kernel(worker->info.kind, &subject->entry->variant, why);
    if (!subject->kernel ||
        !launch_plan(subject->kernel, problem, subject->entry->block, &worker->target, geometry, why))
        return false;
    result->block = geometry->block;
    result->grid = geometry->grid;
    if (geometry->on_cuda_cores)
        result->tensor_passes = -1;
    launch_layout_facts(worker->workload, problem, geometry, &result->facts);
    if (!subject->kernel->inspect || !geometry->function)
        return true;
    PbResources resources;
    if (!subject->kernel->inspect(geometry, &resources, why) ||
        !launch_check_resources(geometry, &resources, &worker->info, why))
        return false;
    launch_resource_facts(geometry, &resources, &worker->info, &result->facts);
    return true;
}

/* Reads the user's file, and finds the sizes that follow from the data. False if the problem cannot run. */
static bool describe_problem(Phases *phases, PbMessage *why) {
    Worker *worker = phases->worker;
    const PbWorkload *workload = worker->workload;
    const Settings *settings = &worker->job->settings;
    PbProblem *problem = &worker->job->problem;
    Error error;
    worker_announce(worker, NULL, "reading the inputs", worker_host_limit(worker, problem));
    const bool read = !settings->input || !workload->read_input ||
                      workload->read_input(workload, settings->input, problem, why);
    phases->dataset = dataset_describe(workload, problem);
    if (!read || !fits_memory(worker, &phases->dataset, why) || !fits_cpu_device(worker, why))
        return false;
    if (!problem_count_data(workload, problem, (PbDraw){(uint64_t)settings->seed, false}, &error))
        return pb_refuse(why, "%s", error.message);
    phases->dataset = dataset_describe(workload, problem);
    return true;
}

/* Whether to leave out the job's own size, as RUN_SMALL does for a large one. A workload with fixed data
 * has no other size, so it always runs. */
static bool only_small_sizes(const Worker *worker) {
    const PbCost cost = worker->workload->cost(worker->workload, &worker->job->problem);
    return worker->job->mode == RUN_SMALL && !worker->workload->fixed_data &&
           cost.steps + cost.bytes > SMALL_WORK;
}

static bool admit_all(Phases *phases) {
    Worker *worker = phases->worker;
    phases->fits = only_small_sizes(worker) || describe_problem(phases, &phases->too_large);
    for (Subject *subject = phases->subjects; subject < phases->subjects + phases->count; subject++) {
        PbMessage why;
        worker_announce(worker, subject, "being loaded", LOAD_LIMIT_SECONDS);
        result_set_cost(subject->result, worker->workload, &worker->job->problem);
        subject->result->facts.fits_l2 =
            dataset_device_bytes(&phases->dataset) <= (double)worker->info.l2_bytes;
        const bool admitted = admit(worker, subject, &why);
        if (!subject->kernel && !device_may_lack(worker->info.kind, &subject->entry->variant)) {
            Error trouble;
            if (machine_trouble_in(why.text, &trouble))
                return worker_stop(worker, trouble.message);
            result_set_status(subject->result, STATUS_COMPILE_ERROR, "%s", why.text);
            worker_settle(worker, subject);
        } else if (!admitted || (!phases->fits && !job_predicts(worker->job))) {
            worker_skip(worker, subject, admitted ? phases->too_large.text : why.text);
        }
    }
    return true;
}

static bool any_open(const Phases *phases) {
    for (size_t i = 0; i < phases->count; i++)
        if (!phases->subjects[i].settled)
            return true;
    return false;
}

/* Runs a check on each case that is still open, inside NVTX ranges that name the case and the phase. */
static bool for_each_open(Phases *phases, const char *name, double share,
                          bool (*check)(Phases *, Subject *)) {
    for (Subject *subject = phases->subjects; subject < phases->subjects + phases->count; subject++) {
        phases->worker->fraction += share / (double)phases->count;
        if (subject->settled)
            continue;
        trace_push(subject->result->id);
        trace_push(name);
        const bool alive = check(phases, subject);
        trace_pop();
        trace_pop();
        if (!alive)
            return false;
    }
    return true;
}

static bool check_small(Phases *phases, Subject *subject) {
    if (!subject->entry->probed && !verify_small(phases->worker, subject))
        return false;
    if (!subject->settled && only_small_sizes(phases->worker)) {
        subject->result->status = STATUS_OK;
        worker_settle(phases->worker, subject);
    }
    return true;
}

/* A case that is too large to run can still be predicted, once it has passed at the small sizes. */
static bool check_small_sizes(Phases *phases) {
    const bool alive = for_each_open(phases, "check small sizes", 0.2, check_small);
    if (alive && !phases->fits)
        count_skip_large(phases->worker, phases->subjects, phases->count, phases->too_large.text);
    return alive;
}

static bool save_picture(Phases *phases, const Subject *subject) {
    const Dataset *dataset = &phases->dataset;
    const PbBuffer *picture = &dataset->buffer[dataset->count - 1];
    char *name = text_format("%.200s.png", subject->result->id);
    for (char *c = name; *c; c++)
        *c = isalnum((unsigned char)*c) || strchr(".-=,", *c) ? *c : '_';
    char *path = path_join(phases->worker->job->picture_folder, name);
    Error error;
    const bool saved = folder_create(phases->worker->job->picture_folder, &error) &&
                       image_write_png(path, dataset->got[dataset->count - 1], picture->extent.x,
                                       picture->extent.y, picture->channels, &error);
    free(name);
    free(path);
    return saved || worker_stop(phases->worker, error.message);
}

static bool check_full(Phases *phases, Subject *subject) {
    const Job *job = phases->worker->job;
    if (!verify_full(phases->worker, subject, &phases->dataset, BEFORE_TIMING))
        return false;
    const bool wanted =
        job->settings.save_output && job->picture_folder && phases->worker->workload->takes_image;
    return subject->settled || !wanted || save_picture(phases, subject);
}

static bool check_again(Phases *phases, Subject *subject) {
    if (!verify_full(phases->worker, subject, &phases->dataset, AFTER_TIMING))
        return false;
    if (!subject->settled) {
        subject->result->status = STATUS_OK;
        worker_settle(phases->worker, subject);
    }
    return true;
}

/* The check after timing has inputs of the second family, whose buffers may have other sizes. */
static bool redescribe(Phases *phases, PbDraw draw, Error *error) {
    const PbWorkload *workload = phases->worker->workload;
    Dataset *dataset = &phases->dataset;
    PbProblem problem = problem_of_family(&dataset->problem, workload->family_count > 1);
    if (!problem_count_data(workload, &problem, draw, error))
        return false;
    if (memcmp(problem.count, dataset->problem.count, sizeof problem.count) == 0) {
        dataset->problem = problem;
        return true;
    }
    dataset_free(dataset);
    *dataset = dataset_describe(workload, &problem);
    return dataset_allocate(dataset);
}

static bool draw_inputs(Phases *phases, bool second) {
    Worker *worker = phases->worker;
    const Settings *settings = &worker->job->settings;
    if (!any_open(phases))
        return true;
    worker_announce(worker, NULL, "computing the reference",
                    worker_host_limit(worker, &worker->job->problem));
    Error error = {.message = "the host ran out of memory"};
    trace_push("reference");
    const PbDraw draw = {(uint64_t)settings->seed, second};
    const char *picture = !second && worker->workload->takes_image ? settings->input : NULL;
    const bool drawn = (second ? redescribe(phases, draw, &error) : dataset_allocate(&phases->dataset)) &&
                       dataset_fill(&phases->dataset, draw, picture, ++worker->datasets, &error);
    trace_pop();
    for (size_t i = 0; !drawn && i < phases->count; i++)
        if (!phases->subjects[i].settled)
            worker_skip(worker, &phases->subjects[i], error.message);
    return worker_collect_prints(worker, NULL);
}

static bool use_device(Phases *phases) {
    Worker *worker = phases->worker;
    const double before = worker->fraction, share = 0.4;
    if (worker->job->mode == RUN_CHECK || worker->job->mode == RUN_SMALL || !any_open(phases))
        return true;
    const int64_t workspace_bytes = convert_share_workspace(phases->subjects, phases->count);
    bool alive = trial_stage(worker, phases->subjects, &phases->dataset, workspace_bytes) &&
                 convert_stage(worker, phases->subjects, phases->count, &phases->dataset);
    if (alive && worker->job->mode == RUN_ONCE) {
        alive = capture_subjects(worker, phases->subjects, phases->count);
    } else if (alive) {
        trace_push("time");
        alive = measure_subjects(worker, phases->subjects, phases->count, share);
        trace_pop();
    }
    worker->fraction = before + share;
    return alive;
}

bool worker_run_job(Worker *worker) {
    Job *job = worker->job;
    Phases phases = {
        .worker = worker, .subjects = xcalloc(job->case_count, sizeof(Subject)), .count = job->case_count};
    for (size_t i = 0; i < job->case_count; i++)
        phases.subjects[i] =
            (Subject){.index = (int64_t)i, .entry = &job->cases[i], .result = &job->cases[i].result};
    worker->fraction = 0;
    /* Profiling is turned off, or ncu would replay each of the hundreds of checking launches. */
    if (worker->profiler == PROFILER_REPLAYING && worker->ops->profile)
        worker->ops->profile(worker->device, false);
    const bool alive = admit_all(&phases) && check_small_sizes(&phases) &&
                       watchdog_skip_slow(worker, phases.subjects, phases.count) &&
                       draw_inputs(&phases, false) && for_each_open(&phases, "check", 0.2, check_full) &&
                       use_device(&phases) && draw_inputs(&phases, true) &&
                       for_each_open(&phases, "check again", 0.2, check_again);
    dataset_free(&phases.dataset);
    free((void *)job->problem.input);
    free(phases.subjects);
    return alive;
}
