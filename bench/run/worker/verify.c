#include "bench/run/worker/verify.h"

#include "bench/model/launch.h"
#include "bench/run/worker/diagnose.h"
#include "bench/run/worker/extra_checks.h"
#include "bench/run/worker/hazards.h"
#include "bench/run/worker/host_code.h"

#include <inttypes.h>
#include <stdlib.h>

/* The most PbCost.steps that a small size may cost: some tens of milliseconds on either device. */
static const double CPU_PROBE_STEPS = 1e7, GPU_PROBE_STEPS = 2e10;

/* These budgets limit the accesses that are watched for races: at all small sizes together, the minimum at
 * each, and at a case's own size. */
enum { SMALL_ACCESSES = 4 << 20, LEAST_ACCESSES = 256 << 10, FULL_ACCESSES = 1 << 20 };

/* The small sizes, and one problem more for each family of inputs. */
enum { MAX_TRIED = MAX_PROBES + PB_MAX_FAMILIES };

typedef struct Examination {
    Worker *worker;
    Subject *subject;
    ProbeRequest request;
    int count;
    Probe probes[MAX_TRIED];
    Dataset datasets[MAX_TRIED];
    enum { NOT_RUN, PASSED, FAILED } outcome[MAX_TRIED];
    char *tile;
    Evidence evidence;
    int failing; /* the first probe that failed, or -1 */
    Setup failing_setup;
} Examination;

static Setup setup_for(Placement placement, int buffer, int pass) {
    return (Setup){.placement = placement,
                   .buffer = buffer,
                   .poison = pass % 2 ? POISON_B : POISON_A,
                   .order = pass % 2 ? ORDER_REVERSE : ORDER_FORWARD};
}

static char *describe_tile(const PbWorkload *workload, const int64_t *tile) {
    Text text = {0};
    for (int i = 0; i < workload->size_count; i++)
        if (tile[i] > 1)
            text_add(&text, "%s%s %" PRId64, text.length ? ", " : "", workload->size_keys[i], tile[i]);
    if (!text.length)
        text_add(&text, "32, as far as was tried");
    return text_take(&text);
}

/* Runs one trial of a probe, and diagnoses it if it is the first to fail. */
static bool try_probe(Examination *exam, int index, Setup setup) {
    Trial trial;
    if (!trial_run(exam->worker, exam->subject, &exam->datasets[index], setup, &trial))
        return false;
    if (trial.finding != FOUND_UNFIT)
        exam->outcome[index] = trial_failed(&trial) ? FAILED : PASSED;
    if (!trial_failed(&trial) || exam->failing >= 0)
        return true;
    exam->failing = index;
    exam->failing_setup = setup;
    exam->failing_setup.aside = NULL; /* The text is freed after this launch. */
    exam->evidence.only_tiny = exam->probes[index].tiny;
    exam->evidence.only_large = exam->probes[index].thin;
    exam->evidence.first_launch_only = exam->subject->launches == 2 && trial.finding == FOUND_WRONG_VALUES;
    return diagnose(exam->worker, exam->subject, &exam->datasets[index], setup, &trial, &exam->evidence);
}

/* Checks the values at one small size, with both poisons. A tiny or thin size gets one launch, and none
 * once the kernel has failed. */
static bool check_probe(Examination *exam, int index, const char *aside) {
    const Probe *probe = &exam->probes[index];
    if ((probe->tiny || probe->thin) && exam->failing >= 0)
        return true;
    if (!small_dataset(exam->worker, &probe->problem, &exam->datasets[index]))
        return false;
    const bool once = probe->tiny || probe->thin;
    const int first = once ? index % 2 : 0, last = once ? first : 1;
    for (int pass = first; pass <= last && exam->outcome[index] != FAILED; pass++) {
        Setup setup = setup_for(PLACE_ROOMY, ALL_BUFFERS, pass);
        setup.aside = aside;
        if (!try_probe(exam, index, setup))
            return false;
    }
    return true;
}

static bool check_values(Examination *exam) {
    char *aside = text_format("It is right at multiples of its tile (%s)", exam->tile);
    bool alive = true, aligned_passed = false, ragged_passed = false;
    for (int i = 0; alive && i < exam->count; i++) {
        const bool aligned = exam->probes[i].aligned;
        alive = check_probe(exam, i, aligned_passed && !ragged_passed && !aligned ? aside : NULL);
        aligned_passed |= aligned && exam->outcome[i] == PASSED;
        ragged_passed |= !aligned && exam->outcome[i] == PASSED;
    }
    free(aside);
    return alive;
}

/* Runs one small size with buffers against unmapped memory. A GPU does not report a fault's address, so
 * there only one buffer is placed so at a time. */
static bool guard_probe(Examination *exam, int index, const char *aside) {
    const bool together = exam->worker->ops->locates_faults;
    const int buffers = exam->datasets[index].count;
    const int turns = together ? 1 : buffers + (exam->subject->geometry.workspace_bytes > 0);
    for (int pass = 0; pass < 2; pass++)
        for (int turn = 0; turn < turns && exam->failing < 0; turn++) {
            Setup setup = setup_for(pass ? PLACE_START : PLACE_END,
                                    together         ? ALL_BUFFERS
                                    : turn < buffers ? turn
                                                     : BUFFER_WORKSPACE,
                                    pass);
            setup.aside = aside;
            if (!try_probe(exam, index, setup))
                return false;
        }
    return true;
}

static bool check_bounds(Examination *exam) {
    char *aside =
        text_format("It is right, and stays in bounds, only at multiples of its tile (%s)", exam->tile);
    bool alive = true, aligned_passed = false;
    for (int i = 0; alive && i < exam->count; i++)
        if (exam->probes[i].guarded && exam->outcome[i] == PASSED) {
            alive = guard_probe(exam, i, aligned_passed && !exam->probes[i].aligned ? aside : NULL);
            aligned_passed |= exam->probes[i].aligned;
        }
    free(aside);
    return alive;
}

/* The size at which the other families are tried: a ragged one of several tiles, if the kernel takes any. */
static const Probe *probe_for_families(const Examination *exam) {
    const Probe *chosen = NULL;
    for (int i = 0; i < exam->count; i++) {
        const Probe *probe = &exam->probes[i];
        if (exam->outcome[i] == PASSED && (!chosen || (chosen->aligned && !probe->aligned && !probe->tiny)))
            chosen = probe;
    }
    return chosen;
}

/* The elements that a kernel's threads share out: those of its one size, or else of its last buffer. */
static int64_t elements_of(const PbWorkload *workload, const PbProblem *problem) {
    const Dataset shapes = dataset_describe(workload, problem);
    return workload->size_count == 1 ? problem->size[0]
                                     : pb_buffer_elements(&shapes.buffer[shapes.count - 1]);
}

/* Doubles the size for the input families until it exceeds the largest block: a long path or a full row
 * needs room, and a kernel with an unknown tile may have run only one block so far. The new size is used
 * if it passes with the usual inputs. */
static bool grow_for_families(Examination *exam, const Probe **size) {
    const PbWorkload *workload = exam->worker->workload;
    PbProblem grown = (*size)->problem;
    for (int doublings = 0; doublings < 8 && elements_of(workload, &grown) <= MAX_BLOCK_THREADS;
         doublings++) {
        PbProblem next = grown;
        for (int i = 0; i < workload->size_count; i++)
            next.size[i] = 2 * next.size[i] + !(*size)->aligned;
        if (probe_admit(&exam->request, &next) && probe_is_affordable(&exam->request, &next))
            grown = next;
    }
    if (problem_volume(workload, &grown) <= problem_volume(workload, &(*size)->problem))
        return true;
    const int index = exam->count++;
    exam->probes[index] = (Probe){.problem = grown, .aligned = (*size)->aligned};
    const bool alive = small_dataset(exam->worker, &grown, &exam->datasets[index]) &&
                       try_probe(exam, index, setup_for(PLACE_ROOMY, ALL_BUFFERS, 0));
    exam->evidence.only_large = exam->outcome[index] == FAILED;
    if (exam->outcome[index] == PASSED)
        *size = &exam->probes[index];
    return alive;
}

/* Checks the values and then the bounds on each input family but the first, which the small sizes used. */
static bool check_families(Examination *exam) {
    const PbWorkload *workload = exam->worker->workload;
    const Probe *size = probe_for_families(exam);
    bool alive = !size || exam->failing >= 0 || workload->family_count < 2 || grow_for_families(exam, &size);
    for (int family = 1; alive && size && family < workload->family_count && exam->failing < 0; family++) {
        const int index = exam->count++;
        exam->probes[index] = (Probe){.problem = problem_of_family(&size->problem, family)};
        char *aside = text_format("The inputs were %s", workload->families[family].description);
        Setup setup = setup_for(PLACE_ROOMY, ALL_BUFFERS, family);
        setup.aside = aside;
        alive = small_dataset(exam->worker, &exam->probes[index].problem, &exam->datasets[index]) &&
                try_probe(exam, index, setup) &&
                (exam->outcome[index] != PASSED || guard_probe(exam, index, aside));
        free(aside);
    }
    return alive;
}

/* Races between blocks may show only in a whole grid, so the first ragged size may use all the budget. */
static bool check_hazards(Examination *exam) {
    const Probe *first = probe_for_families(exam);
    int64_t left = 2 * (int64_t)SMALL_ACCESSES;
    bool alive = !first || hazards_check(exam->worker, exam->subject, &exam->datasets[first - exam->probes],
                                         ORDER_FORWARD, &left);
    left -= SMALL_ACCESSES;
    for (int i = 0; alive && i < exam->count && !exam->subject->settled; i++) {
        left = left > LEAST_ACCESSES ? left : LEAST_ACCESSES;
        if (exam->outcome[i] == PASSED && &exam->probes[i] != first)
            alive = hazards_check(exam->worker, exam->subject, &exam->datasets[i],
                                  i % 2 ? ORDER_FORWARD : ORDER_REVERSE, &left);
    }
    return alive;
}

/* Finds the rule, if there is one, that tells the sizes that passed from those that failed. */
static void find_size_rule(Examination *exam) {
    bool passed_any = false, passed_oblong = false, passed_ragged = false;
    bool failed_square = false, failed_aligned = false, failed_easiest = false;
    for (int i = 0; i < exam->count; i++) {
        const Probe *probe = &exam->probes[i];
        const bool passed = exam->outcome[i] == PASSED, failed = exam->outcome[i] == FAILED;
        passed_any |= passed;
        passed_oblong |= passed && !probe->square;
        passed_ragged |= passed && !probe->aligned;
        failed_square |= failed && probe->square;
        failed_aligned |= failed && probe->aligned;
        failed_easiest |= failed && probe->square && probe->aligned;
    }
    if (!passed_any || failed_easiest || exam->evidence.first_launch_only || exam->evidence.only_tiny ||
        exam->evidence.only_large)
        return;
    const bool needs_both = failed_square && failed_aligned && !passed_oblong && !passed_ragged;
    exam->evidence.only_aligned = needs_both || (!failed_aligned && !passed_ragged);
    exam->evidence.only_square = needs_both || (!failed_square && !exam->evidence.only_aligned &&
                                                !(exam->evidence.varies && passed_oblong));
}

static bool examine(Examination *exam) {
    Worker *worker = exam->worker;
    if (!check_values(exam))
        return false;
    if (exam->failing >= 0)
        find_size_rule(exam);
    else if (!check_bounds(exam) || !check_families(exam) || (exam->failing < 0 && !check_hazards(exam)))
        return false;
    const Probe *small = exam->failing < 0 ? probe_for_families(exam) : NULL;
    if (exam->failing < 0 &&
        !extra_checks_make(worker, exam->subject, &exam->request, small ? &small->problem : NULL))
        return false;
    if (exam->subject->settled)
        return true;
    if (exam->failing < 0) {
        bool tried = false;
        for (int i = 0; i < exam->count; i++)
            tried |= exam->outcome[i] == PASSED;
        exam->subject->has_passed_small = tried;
        if (!tried)
            result_add_note(exam->subject->result,
                            "It takes none of the small sizes, and was checked at larger ones alone.");
        channel_send(&worker->channel, "probed", cJSON_CreateNumber((double)exam->subject->index));
        return true;
    }
    diagnose_restate(worker, exam->subject, &exam->evidence);
    if (!diagnose_smallest(worker, exam->subject, &exam->request, &exam->probes[exam->failing].problem,
                           exam->failing_setup, &exam->evidence))
        return false;
    worker_settle(worker, exam->subject);
    return true;
}

static ProbeRequest request_for(const Worker *worker, const Subject *subject) {
    return (ProbeRequest){
        worker->workload,       subject->kernel,
        &worker->job->problem,  subject->entry->block,
        subject->geometry.tile, worker->info.kind == DEVICE_CPU ? CPU_PROBE_STEPS : GPU_PROBE_STEPS};
}

bool verify_small(Worker *worker, Subject *subject) {
    Examination exam = {
        .worker = worker, .subject = subject, .request = request_for(worker, subject), .failing = -1};
    exam.count = probes_choose(&exam.request, exam.probes);
    exam.evidence.tile = exam.tile = describe_tile(worker->workload, subject->geometry.tile);
    const bool alive = examine(&exam);
    for (int i = 0; i < exam.count; i++)
        dataset_free(&exam.datasets[i]);
    free(exam.tile);
    return alive;
}

static bool exceeds_probes(const ProbeRequest *request) {
    Probe probes[MAX_PROBES];
    const int count = probes_choose(request, probes);
    for (int i = 0; i < count; i++)
        if (problem_volume(request->workload, &probes[i].problem) >=
            problem_volume(request->workload, request->problem))
            return false;
    return count > 0;
}

static bool reject(Worker *worker, Subject *subject, Dataset *dataset, Setup setup, const Trial *trial,
                   Occasion occasion) {
    const ProbeRequest request = request_for(worker, subject);
    Evidence evidence = {.after_timing = occasion == AFTER_TIMING,
                         .only_large = occasion == BEFORE_TIMING && !dataset->problem.input &&
                                       exceeds_probes(&request)};
    const bool shrinkable = occasion == BEFORE_TIMING && !worker->workload->fixed_data &&
                            !dataset->problem.input && probe_is_affordable(&request, request.problem);
    if (!diagnose(worker, subject, dataset, setup, trial, &evidence) ||
        (shrinkable && !diagnose_smallest(worker, subject, &request, request.problem,
                                          setup_for(PLACE_ROOMY, ALL_BUFFERS, 0), &evidence)))
        return false;
    worker_settle(worker, subject);
    return true;
}

static void record_accuracy(const Dataset *dataset, const Accepted *accepted, Result *result) {
    const double share = (double)accepted->accuracy.off_by_one /
                         (double)pb_buffer_elements(&dataset->buffer[dataset->count - 1]);
    result->error = accepted->accuracy;
    if (accepted->border_unwritten)
        result_add_note(result, "It leaves the boundary cells unwritten, which is allowed.");
    if (result->source && share > 0.02 && accepted->accuracy.off_by_one > 20)
        result_add_note(result,
                        "%.0f%% of its output is one level off, which is allowed; but so many means that it "
                        "rounds, or has slightly other constants.",
                        100 * share);
}

bool verify_full(Worker *worker, Subject *subject, Dataset *dataset, Occasion occasion) {
    const bool before = occasion == BEFORE_TIMING;
    const bool huge = dataset_device_bytes(dataset) > INT32_MAX;
    Trial trial;
    for (int pass = 0; pass < 2; pass++) {
        Setup setup = setup_for(before ? PLACE_START : PLACE_END, ALL_BUFFERS, pass);
        setup.fetch = before && pass == 1 && worker->job->settings.save_output;
        setup.aside = huge ? "It passed at smaller sizes: look for an index that overflows 32 bits" : NULL;
        setup.poison = !before && pass == 1 ? POISON_PLAUSIBLE : setup.poison;
        if (!trial_run(worker, subject, dataset, setup, &trial))
            return false;
        if (trial.finding == FOUND_UNFIT && subject->was_too_slow && subject->has_passed_small) {
            subject->result->status = STATUS_OK;
            worker_settle(worker, subject);
            return true;
        }
        if (trial.finding == FOUND_UNFIT) {
            worker_skip(worker, subject, trial.why.text);
            return true;
        }
        if (trial_failed(&trial))
            return reject(worker, subject, dataset, setup, &trial, occasion);
    }
    if (before)
        record_accuracy(dataset, &trial.accepted, subject->result);
    if (host_code_runs_on_cpu(worker, subject)) {
        subject->result->status = STATUS_OK;
        worker_settle(worker, subject);
        return true;
    }
    /* Hazards are checked only after timing. Before it, the extra launch could disturb the output that is
     * saved as a picture, and the inputs that are to be timed. */
    return before || hazards_check(worker, subject, dataset, ORDER_FORWARD, &(int64_t){FULL_ACCESSES});
}
