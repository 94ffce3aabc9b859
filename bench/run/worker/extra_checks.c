#include "bench/run/worker/extra_checks.h"

#include "bench/model/variant_terms.h"
#include "bench/run/worker/diagnose.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_TINY_VOLUME = 128 };

/* "It passed at first, and fails with radius=12", or NULL for a check that changes only the size. */
static char *describe_change(const PbWorkload *workload, const ExtraCheck *check) {
    Text text = {0};
    text_add(&text, "%s", check->arguments);
    for (int i = 0; i < workload->param_count; i++)
        if (check->changes[i]) {
            text_add(&text, "%s%s=", text.length > 0 ? " " : "", workload->params[i].name);
            text_add_value(&text, &workload->params[i], &check->problem.param[i]);
        }
    char *sentence = text.length > 0 ? text_format("It passed at first, and fails with %s", text.data) : NULL;
    text_free(&text);
    return sentence;
}

static bool make_check(Worker *worker, Subject *subject, const ExtraCheck *check, bool is_large) {
    char *change = describe_change(worker->workload, check);
    const Setup setup = {PLACE_ROOMY,
                         ALL_BUFFERS,
                         POISON_A,
                         ORDER_FORWARD,
                         .variation = check->variation,
                         .aside = change     ? change
                                  : is_large ? "It passed at smaller sizes"
                                             : "It passed at larger sizes"};
    Dataset dataset;
    Trial trial = {0};
    bool alive = small_dataset(worker, &check->problem, &dataset) &&
                 trial_run(worker, subject, &dataset, setup, &trial);
    if (alive && trial_failed(&trial)) {
        Evidence evidence = {.only_large = !change && is_large, .only_tiny = !change && !is_large};
        alive = diagnose(worker, subject, &dataset, setup, &trial, &evidence);
        Result *result = subject->result;
        if (alive && change) {
            text_set(&result->reason, "%s%s %s", result->reason,
                     text_ends_with(result->reason, ".") ? "" : ".", change);
            text_set(&result->diagnosis.pattern, "some_arguments_only");
            text_set(
                &result->diagnosis.hint,
                "Look for a constant that stands where the argument should, and for a sum or an array that is too small for this value.");
        }
        if (alive)
            worker_settle(worker, subject);
    }
    dataset_free(&dataset);
    free(change);
    return alive;
}

bool extra_checks_make(Worker *worker, Subject *subject, const ProbeRequest *request,
                       const PbProblem *small) {
    ExtraCheck check;
    bool alive = true;
    for (int i = 0; alive && !subject->settled &&
                    variant_check_at(&subject->entry->variant, i, worker->workload,
                                     small ? small : request->problem, &check);
         i++) {
        if (check.problem.size[0] == 0 && !small)
            continue;
        if (check.problem.size[0] == 0)
            memcpy(check.problem.size, small->size, sizeof small->size);
        else /* a long sum's tolerance would hide a few missing terms, and the second family is summed exactly
              */
            check.problem.family = worker->workload->family_count > 1;
        if (probe_admit(request, &check.problem))
            alive = make_check(worker, subject, &check,
                               problem_volume(worker->workload, &check.problem) > MOST_TINY_VOLUME);
    }
    return alive;
}
