#include "bench/run/worker/diagnose.h"

#include "bench/base/memory.h"
#include "bench/run/worker/hazards.h"

#include <stdlib.h>
#include <string.h>

enum { RERUNS = 3, RECOGNISE_LIMIT = 4 << 20, COPY_LIMIT = 1 << 28, ACCESSES_WATCHED = 8 << 20 };

bool small_dataset(Worker *worker, const PbProblem *problem, Dataset *dataset) {
    const PbDraw draw = {(uint64_t)worker->job->settings.seed, false};
    Error error = {.message = "the host is out of memory"};
    PbProblem counted = problem_of_family(problem, problem->family);
    worker_announce(worker, NULL, "computing the reference", worker_host_limit(worker, &counted));
    const bool known = problem_count_data(worker->workload, &counted, draw, &error);
    *dataset = dataset_describe(worker->workload, &counted);
    return (known && dataset_allocate(dataset) &&
            dataset_fill(dataset, draw, NULL, ++worker->datasets, &error))
               ? worker_collect_prints(worker, NULL)
               : worker_stop(worker, error.message);
}

void diagnose_send_suspect(Worker *worker, const Subject *subject) {
    const Outcome outcome = {subject->index, *subject->result};
    channel_send_record(&worker->channel, "suspect", &outcome_type, &outcome);
}

void diagnose_restate(Worker *worker, Subject *subject, const Evidence *evidence) {
    pattern_explain(evidence, subject->result);
    diagnose_send_suspect(worker, subject);
}

void diagnose_set_size(char **slot, const PbWorkload *workload, const PbProblem *problem) {
    Text size = {0};
    text_add_named_size(&size, workload, problem);
    free(*slot);
    *slot = text_take(&size);
}

static Element element_at(const Output *output, int64_t index) {
    /* A single byte may equal a poison by chance. */
    const bool is_poison = pb_type_bytes(output->buffer->type) > 1 &&
                           (element_is_fill(output->buffer, output->got, index, POISON_A) ||
                            element_is_fill(output->buffer, output->got, index, POISON_B));
    return (Element){survey_describe_position(output, index), output_got(output, index),
                     output_expected(output, index),
                     is_poison ? xstrdup("it got the poison, which fills memory that was never set") : NULL};
}

static void take_survey(const Output *output, int poison, SecondLook second, Evidence *evidence,
                        Diagnosis *diagnosis) {
    free(diagnosis->map.cells);
    evidence->survey = survey_output(output, poison, second, &diagnosis->map);
    diagnosis->wrong = evidence->survey.wrong;
    diagnosis->total = evidence->survey.total;
}

/* What the workload itself can tell of a wrong output. */
static void ask_workload(const Dataset *dataset, const Trial *trial, Evidence *evidence) {
    const PbWorkload *workload = dataset->workload;
    void *host[PB_MAX_BUFFERS];
    dataset_host_buffers(dataset, host);
    evidence->recognised = workload->recognise && dataset_device_bytes(dataset) <= RECOGNISE_LIMIT &&
                           workload->recognise(workload, &dataset->problem, host, &evidence->neighbour);
    evidence->described = workload->diagnose && !evidence->recognised &&
                          workload->diagnose(workload, &dataset->problem, host, dataset->expected,
                                             trial->wrong.first, &evidence->mistake);
}

/* Records what the failed launch shows by itself, before any further launch. */
static void examine(const Dataset *dataset, Setup setup, const Trial *trial, Evidence *evidence,
                    Result *result) {
    const PbBuffer *buffer = &dataset->buffer[trial->buffer];
    Diagnosis *diagnosis = &result->diagnosis;
    diagnose_set_size(&diagnosis->size, dataset->workload, &dataset->problem);
    diagnose_set_size(&diagnosis->smallest, dataset->workload, &dataset->problem);
    evidence->finding = trial->finding;
    evidence->buffer = buffer->name;
    evidence->family =
        dataset->problem.family > 0 ? &dataset->workload->families[dataset->problem.family] : NULL;
    if (trial->finding != FOUND_WRONG_VALUES)
        return;
    result->error = trial->accepted.accuracy;
    evidence->rank = trial->output.rank;
    evidence->extent = buffer->extent;
    evidence->approximate = buffer->tolerance == PB_BOUNDED;
    evidence->relative_rms = trial->accepted.accuracy.relative_rms;
    diagnosis->first = element_at(&trial->output, trial->wrong.first);
    diagnosis->worst = element_at(&trial->output, trial->wrong.worst);
    take_survey(&trial->output, setup.poison, (SecondLook){0}, evidence, diagnosis);
    ask_workload(dataset, trial, evidence);
}

void diagnose_output(const Dataset *dataset, const Trial *trial, Result *result) {
    Evidence evidence = {.lacks_shared = true};
    examine(dataset, (Setup){.poison = POISON_A}, trial, &evidence, result);
    pattern_explain(&evidence, result);
    free(result->diagnosis.smallest);
    result->diagnosis.smallest = NULL;
}

/* Repeats the launch to see whether its output varies, in both thread orders if the device has them. */
static bool look_for_variation(Worker *worker, Subject *subject, Dataset *dataset, Setup setup,
                               const Trial *failed, Evidence *evidence) {
    for (int i = 0; i < RERUNS && !evidence->varies; i++) {
        Trial again;
        setup.order = setup.order == ORDER_FORWARD ? ORDER_REVERSE : ORDER_FORWARD;
        if (!trial_run(worker, subject, dataset, setup, &again))
            return false;
        evidence->varies = again.checksum != failed->checksum;
    }
    evidence->first_launch_only &= !evidence->varies;
    return true;
}

/* Launches again with the other poison, to tell unwritten elements from wrong ones. Then launches with a
 * zeroed output, to catch a kernel that relies on it, as `out[i] += x` does. */
static bool look_under_poison(Worker *worker, Subject *subject, Dataset *dataset, Setup setup, Output first,
                              Evidence *evidence) {
    const int poison = setup.poison;
    const int buffer = (int)(first.buffer - dataset->buffer);
    Trial again;
    setup.fetch = true;
    setup.poison = poison == POISON_A ? POISON_B : POISON_A;
    if (!trial_run(worker, subject, dataset, setup, &again))
        return false;
    take_survey(&first, poison, (SecondLook){dataset->got[buffer], setup.poison}, evidence,
                &subject->result->diagnosis);
    setup.poison = 0;
    if (!trial_run(worker, subject, dataset, setup, &again))
        return false;
    evidence->needs_zeros = again.finding == FOUND_RIGHT && !evidence->varies;
    /* Adding to a huge poison leaves it unchanged, so the output only looked unwritten. */
    if (evidence->needs_zeros)
        evidence->survey.unwritten = 0;
    return true;
}

bool diagnose(Worker *worker, Subject *subject, Dataset *dataset, Setup setup, const Trial *trial,
              Evidence *evidence) {
    evidence->lacks_shared = subject->result->facts.shared_bytes == 0;
    examine(dataset, setup, trial, evidence, subject->result);
    diagnose_restate(worker, subject, evidence);
    const int64_t bytes = pb_buffer_bytes(&dataset->buffer[trial->buffer]);
    void *copy = trial->finding == FOUND_WRONG_VALUES && bytes <= COPY_LIMIT ? allocate_large(bytes) : NULL;
    if (!copy)
        return true;
    Output first = trial->output;
    first.got = memcpy(copy, first.got, (size_t)bytes);
    const bool alive =
        look_for_variation(worker, subject, dataset, setup, trial, evidence) &&
        look_under_poison(worker, subject, dataset, setup, first, evidence) &&
        hazards_watch(worker, subject, dataset, setup.order, &(int64_t){ACCESSES_WATCHED}, evidence);
    if (alive)
        diagnose_restate(worker, subject, evidence);
    free(copy);
    return alive;
}

/* Returns the next number below `side` in ..., 17, 16, 9, 8, 5, 4, 3, 2, 1, 0: the powers of two, and each
 * plus one. */
static int64_t side_below(int64_t side) {
    int64_t power = 1;
    while (2 * power < side)
        power *= 2;
    return side == 1 ? 0 : power + 1 < side ? power + 1 : power;
}

/* Looks for a smaller failing size by shortening `axis`, or all axes together if `axis` is past the last.
 * It reports each find at once, since the smallest sizes are the likeliest to crash a wrong kernel. */
static bool shorten(Worker *worker, Subject *subject, const ProbeRequest *request, int axis, Setup setup,
                    PbProblem *smallest) {
    const PbWorkload *workload = request->workload;
    const bool together = axis == workload->size_count;
    bool alive = true;
    for (int64_t side = side_below(smallest->size[together ? 0 : axis]); alive && side > 0;
         side = side_below(side)) {
        PbProblem problem = *smallest;
        for (int i = 0; i < workload->size_count; i++)
            problem.size[i] = together || i == axis ? side : problem.size[i];
        if (!probe_admit(request, &problem) ||
            problem_volume(workload, &problem) >= problem_volume(workload, smallest))
            continue;
        Dataset dataset;
        Trial trial = {0};
        alive =
            small_dataset(worker, &problem, &dataset) && trial_run(worker, subject, &dataset, setup, &trial);
        dataset_free(&dataset);
        if (alive && trial_failed(&trial)) {
            *smallest = problem;
            diagnose_set_size(&subject->result->diagnosis.smallest, workload, smallest);
            diagnose_send_suspect(worker, subject);
        }
    }
    return alive;
}

bool diagnose_smallest(Worker *worker, Subject *subject, const ProbeRequest *request,
                       const PbProblem *failing, Setup setup, Evidence *evidence) {
    const int size_count = request->workload->size_count;
    PbProblem smallest = *failing;
    for (int axis = size_count; axis >= 0; axis--) {
        if (!shorten(worker, subject, request, axis, setup, &smallest))
            return false;
        /* The first search tries squares. If one fails, the squares that passed did so by luck. */
        if (axis == size_count && evidence->only_square && !evidence->only_aligned &&
            memcmp(smallest.size, failing->size, sizeof smallest.size) != 0) {
            evidence->only_square = false;
            diagnose_restate(worker, subject, evidence);
        }
    }
    return true;
}
