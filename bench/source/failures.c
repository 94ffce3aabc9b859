#include "bench/source/failures.h"

#include "bench/source/source.h"

#include <stdlib.h>
#include <string.h>

static void set_term(Variant *variant, const char *key, const char *words) {
    if (words)
        cJSON_AddStringToObject(variant->options, key, words);
}

static const char *term(const Variant *variant, const char *key) {
    return cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(variant->options, key));
}

void failure_set_terms(Variant *variant, FailureTerms terms) {
    set_term(variant, "doubt", terms.doubt);
    set_term(variant, "excuse", terms.excuse);
    set_term(variant, "caller", terms.caller);
}

bool failure_is_in_doubt(const Variant *variant) {
    return term(variant, "doubt") != NULL;
}

/* Whether the host function `name` in the kernel's file passed at least one case and failed none. With `name`
 * NULL, `main` and every entry function are considered. Another kernel that is right says nothing of this
 * one. */
static bool host_code_passes(const Plan *plan, const ResultIndex *index, const Variant *kernel,
                             const char *name) {
    char *idea = name ? text_format(IDEA_OF_HOST_CODE "of %s", name) : NULL;
    bool passed = false, failed = false;
    for (const Group *group = plan->groups; group < plan->groups + plan->group_count; group++)
        for (const Case *it = group->cases; it < group->cases + group->case_count; it++) {
            const Variant *variant = it->variant;
            const bool is_its =
                variant->flags & VARIANT_RUNS_HOST_CODE && !failure_is_in_doubt(variant) &&
                text_equal(variant->source, kernel->source) &&
                (idea ? text_equal(variant->idea, idea) : text_starts_with(variant->idea, IDEA_OF_HOST_CODE));
            const Result *result = is_its ? result_index_find(index, it->id) : NULL;
            passed |= result && result->status == STATUS_OK;
            failed |= result && status_is_failure(result->status);
        }
    free(idea);
    return passed && !failed;
}

static void restate(const Plan *plan, const ResultIndex *index, const Variant *variant, Result *result) {
    const char *doubt = term(variant, "doubt"), *excuse = term(variant, "excuse"),
               *caller = term(variant, "caller");
    char *how = text_format("%.*s", (int)strcspn(result->reason, "\n"), result->reason);
    if (caller && host_code_passes(plan, index, variant, caller))
        result_set_status(result, STATUS_SKIPPED,
                          "it is right as %s launches it, though not as it was launched here: %s", caller,
                          how);
    else if (excuse)
        result_set_status(result, STATUS_SKIPPED, "it does not do this job, and %s", excuse);
    else if (doubt && host_code_passes(plan, index, variant, NULL))
        result_set_status(result, STATUS_SKIPPED, "it fails alone, but %s", doubt);
    else if (doubt)
        result_set_status(result, STATUS_COMPILE_ERROR, SOURCE_QUESTION "it fails, but %s. The failure: %s%s",
                          doubt, how, text_ends_with(how, ".") ? "" : ".");
    if (result->status == STATUS_SKIPPED || result->status == STATUS_COMPILE_ERROR)
        record_clear(&diagnosis_type, &result->diagnosis);
    free(how);
}

void failures_restate(const Plan *plan, Results *results) {
    ResultIndex index = result_index(results);
    for (const Group *group = plan->groups; group < plan->groups + plan->group_count; group++)
        for (const Case *it = group->cases; it < group->cases + group->case_count; it++) {
            const Result *found = it->variant->source ? result_index_find(&index, it->id) : NULL;
            if (found && status_is_failure(found->status) && found->status != STATUS_COMPILE_ERROR &&
                !result_is_unjudged(found))
                restate(plan, &index, it->variant, &results->items[found - results->items]);
        }
    result_index_free(&index);
}
