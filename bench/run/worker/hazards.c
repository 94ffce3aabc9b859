#include "bench/run/worker/hazards.h"

#include "bench/device/cpu/analysis/checker.h"
#include "bench/run/worker/host_code.h"
#include "config.h"

#include <stdlib.h>
#include <string.h>

#if PMPP_HAVE_CPU_DEVICE

#define LACKS_HOOKS                                                                                          \
    NOTE_ALSO "Races and unset reads were not looked for: that needs a pmpp-bench built with GCC 11 or later."

enum { MOST_NOTES = 4 };

bool hazards_can_watch(const Worker *worker, const Subject *subject) {
    return worker->info.kind == DEVICE_CPU && subject->entry->variant.module &&
           !host_code_runs_on_cpu(worker, subject);
}

void hazards_add_buffers(const Worker *worker, const Subject *subject, const Dataset *dataset, Setup setup) {
    for (int i = 0; setup.checker && i < dataset->count; i++) {
        const PbBuffer *buffer = &dataset->buffer[i];
        const DeviceBuffer *device_buffer = &worker->device_buffers[i];
        checker_add_array(setup.checker, device_buffer->data, device_buffer->bytes, device_buffer->name,
                          buffer->role == PB_INPUT ? ARRAY_READ_ONLY
                          : pb_is_filled(buffer)   ? ARRAY_SET
                                                   : setup.poison);
    }
    const DeviceBuffer *workspace = &worker->device_buffers[BUFFER_WORKSPACE];
    if (workspace->name)
        checker_add_array(setup.checker, workspace->data, workspace->bytes, workspace->name,
                          subject->kernel->convert ? ARRAY_SET : setup.poison);
}

/* Adds a note for a hazard unless it has one. Its message differs from size to size, so it is recognised
 * by the first source line that it names. */
static void note_once(Result *result, const Hazard *hazard) {
    const char *label = hazard->fails ? NOTE_ALSO : NOTE_WARNING;
    const char *line = strstr(hazard->message, " at ");
    char *place =
        text_format("%.*s", line ? (int)(strlen(" at ") + strcspn(line + strlen(" at "), " ,")) : 0, line);
    int notes = 0;
    bool known = false;
    for (const char *note = result->notes; note && (note = strstr(note, label)); note++) {
        notes++;
        known |= memmem(note, strcspn(note, "\n"), place, strlen(place)) != NULL;
    }
    if (!known && notes < MOST_NOTES)
        result_add_note(result, "%s%c%s. %s", label, hazard->message[0] - 'a' + 'A', hazard->message + 1,
                        hazard->cure);
    free(place);
}

static void take_hazards(Checker *checker, bool strict, bool is_wrong, Subject *subject, Evidence *evidence) {
    static const char *const patterns[] = {
        [HAZARD_RACE] = "race", [HAZARD_UNSET_READ] = "unset_read", [HAZARD_UNSET_LOCAL] = "unset_local"};
    size_t count;
    const Hazard *hazards = checker_hazards(checker, &count);
    for (const Hazard *hazard = hazards; hazard < hazards + count; hazard++) {
        /* A local variable that may or may not be unset is a likely cause of a wrong output, but is
         * ignored when the output is right. */
        const bool doubtful_local = hazard->kind == HAZARD_UNSET_LOCAL && !hazard->fails;
        if (doubtful_local && !is_wrong)
            continue;
        if (evidence->hazard.pattern || !(hazard->fails || doubtful_local || (strict && !is_wrong))) {
            note_once(subject->result, hazard);
            continue;
        }
        evidence->hazard.pattern = patterns[hazard->kind];
        evidence->hazard.is_warning = !hazard->fails;
        text_copy(evidence->hazard.what, sizeof evidence->hazard.what, hazard->message);
        text_copy(evidence->hazard.cure, sizeof evidence->hazard.cure, hazard->cure);
        text_copy(evidence->hazard.array, sizeof evidence->hazard.array, hazard->array ? hazard->array : "");
    }
}

bool hazards_watch(Worker *worker, Subject *subject, Dataset *dataset, ThreadOrder order, int64_t *budget,
                   Evidence *evidence) {
    /* The runtime watches the launches of a user's host code, and has failed any that race. */
    evidence->watched = host_code_runs_on_cpu(worker, subject);
    if (!hazards_can_watch(worker, subject))
        return true;
    if (!strstr(PMPP_CPU_FLAGS, "-DPB_WATCH_ACCESSES")) {
        if (!subject->result->notes || !strstr(subject->result->notes, LACKS_HOOKS))
            result_add_note(subject->result, LACKS_HOOKS);
        return true;
    }
    Checker *checker = checker_create((CheckerOptions){.access_budget = *budget});
    /* POISON_B is used because POISON_A is the pattern that an unset local variable holds. */
    const Setup setup = {PLACE_ROOMY, ALL_BUFFERS, POISON_B, order, .checker = checker};
    Trial trial;
    const bool alive = trial_run(worker, subject, dataset, setup, &trial);
    if (alive && trial.finding != FOUND_UNFIT) {
        /* A part that is not compared, such as a border or a tail, may rightly come from rubbish. */
        for (int i = 0; i < dataset->count; i++)
            if (pb_is_checked(&dataset->buffer[i]) &&
                (trial_failed(&trial) || (!dataset->buffer[i].length && !dataset->buffer[i].border)))
                checker_download(checker, worker->device_buffers[i].data, worker->device_buffers[i].bytes);
        checker_end_launches(checker);
        take_hazards(checker, worker->job->settings.strict && subject->result->source, trial_failed(&trial),
                     subject, evidence);
        evidence->watched = checker_accesses(checker) > 0;
        *budget -= checker_accesses(checker);
    }
    checker_destroy(checker);
    return alive;
}

#else

bool hazards_can_watch(const Worker *worker, const Subject *subject) {
    (void)worker, (void)subject;
    return false;
}

void hazards_add_buffers(const Worker *worker, const Subject *subject, const Dataset *dataset, Setup setup) {
    (void)worker, (void)subject, (void)dataset, (void)setup;
}

bool hazards_watch(Worker *worker, Subject *subject, Dataset *dataset, ThreadOrder order, int64_t *budget,
                   Evidence *evidence) {
    (void)worker, (void)subject, (void)dataset, (void)order, (void)budget, (void)evidence;
    return true;
}

#endif

bool hazards_check(Worker *worker, Subject *subject, Dataset *dataset, ThreadOrder order, int64_t *budget) {
    Evidence evidence = {.finding = FOUND_RIGHT};
    if (!hazards_watch(worker, subject, dataset, order, budget, &evidence))
        return false;
    if (!evidence.hazard.pattern)
        return true;
    Text size = {0};
    text_add_named_size(&size, dataset->workload, &dataset->problem);
    text_set(&subject->result->diagnosis.size, "%s", size.data);
    text_free(&size);
    pattern_explain_hazard(&evidence, subject->result);
    worker_settle(worker, subject);
    return true;
}
