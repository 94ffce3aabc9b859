#include "bench/model/case.h"

#include "bench/base/file.h"
#include "bench/base/memory.h"
#include "bench/model/machine.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const cache_mode_names[] = {"cold", "warm", NULL};

Settings settings_default(void) {
    return (Settings){.seed = 1, .precision = 0.002, .min_samples = 7, .max_samples = 500};
}

double settings_cpu_limit(const Settings *settings, double share) {
    return settings->cpu_steps > 0 ? settings->cpu_steps
                                   : CPU_WORK_LIMIT * fmax(1, settings->timeout_s / 10) * share;
}

Variant variant_from_table(const PbWorkload *workload, int row) {
    const PbVariant *entry = &workload->variants[row];
    return (Variant){.name = xstrdup(entry->name),
                     .symbol = xstrdup(entry->symbol),
                     .idea = xstrdup(entry->idea),
                     .when = xstrdup(entry->when),
                     .flags = entry->flags,
                     .tensor_passes = entry->tensor_passes,
                     .rung = row};
}

#define VARIANT_TEXTS(v)                                                                                     \
    {                                                                                                        \
        &(v)->name, &(v)->symbol, &(v)->idea, &(v)->when, &(v)->source, &(v)->module, &(v)->fingerprint,     \
            &(v)->compile_error, &(v)->notes, &(v)->command, &(v)->compiler_options                          \
    }

Variant variant_copy(const Variant *variant) {
    Variant copy = *variant;
    char **const texts[] = VARIANT_TEXTS(&copy);
    for (int i = 0; i < PB_COUNT(texts); i++)
        *texts[i] = xstrdup(*texts[i]);
    copy.options = cJSON_Duplicate(variant->options, true);
    copy.constants = cJSON_Duplicate(variant->constants, true);
    return copy;
}

void variant_free(Variant *variant) {
    char **const texts[] = VARIANT_TEXTS(variant);
    for (int i = 0; i < PB_COUNT(texts); i++)
        free(*texts[i]);
    cJSON_Delete(variant->options);
    cJSON_Delete(variant->constants);
    *variant = (Variant){0};
}

size_t plan_case_count(const Plan *plan) {
    size_t count = 0;
    for (size_t i = 0; i < plan->group_count; i++)
        count += plan->groups[i].case_count;
    return count;
}

void plan_retain(Plan *plan, bool (*keep)(const Group *, const Case *, void *), void *context) {
    size_t groups = 0;
    for (size_t g = 0; g < plan->group_count; g++) {
        Group *group = &plan->groups[g];
        size_t cases = 0;
        for (size_t c = 0; c < group->case_count; c++) {
            Case *entry = &group->cases[c];
            if (keep && keep(group, entry, context)) {
                group->cases[cases++] = *entry;
            } else {
                free(entry->id);
                free(entry->skip_reason);
            }
        }
        group->case_count = cases;
        if (cases > 0) {
            plan->groups[groups++] = *group;
        } else {
            free(group->id);
            free(group->cases);
        }
    }
    plan->group_count = groups;
}

void plan_free(Plan *plan) {
    plan_retain(plan, NULL, NULL);
    free(plan->groups);
    *plan = (Plan){0};
}

void text_add_dim3(Text *text, PbDim3 dim) {
    text_add(text, "%" PRId64 "x%" PRId64 "x%" PRId64, dim.x, dim.y, dim.z);
}

void text_add_size(Text *text, const PbWorkload *workload, const PbProblem *problem) {
    for (int i = 0; i < workload->size_count; i++)
        text_add(text, "%s%" PRId64, i ? "x" : "", problem->size[i]);
}

void text_add_named_size(Text *text, const PbWorkload *workload, const PbProblem *problem) {
    for (int i = 0; i < workload->size_count; i++)
        text_add(text, "%s%s=%" PRId64, i ? " " : "", workload->size_keys[i], problem->size[i]);
}

static bool is_numeric(const PbParam *param) {
    return param->kind == PB_INTEGER || param->kind == PB_REAL;
}

void text_add_value(Text *text, const PbParam *param, const PbValue *value) {
    if (is_numeric(param))
        text_add(text, "%.15g", value->number);
    else
        text_add(text, "%s", value->text);
}

static bool is_default(const PbParam *param, const PbValue *value) {
    return is_numeric(param) ? value->number == param->fallback.number
                             : strcmp(value->text, param->fallback.text) == 0;
}

static char *make_id(const Group *group, const char *variant, PbDim3 block) {
    const PbWorkload *workload = group->workload;
    Text id = {0};
    text_add(&id, "%s/%s%s", workload->name, variant ? variant : "", variant ? "/" : "");
    text_add_size(&id, workload, &group->problem);
    char separator = '/';
    for (int i = 0; i < workload->param_count; i++) {
        const PbParam *param = &workload->params[i];
        if ((param->quiet && is_default(param, &group->problem.param[i])) ||
            (param->replaced_by_input && group->settings->input))
            continue;
        text_add(&id, "%c%s=", separator, param->name);
        text_add_value(&id, param, &group->problem.param[i]);
        separator = ',';
    }
    if (group->settings->input)
        text_add(&id, "%cinput=%s", separator, path_name(group->settings->input));
    if (block.x > 0) {
        text_add(&id, "/");
        text_add_dim3(&id, block);
    }
    if (group->settings->cache == CACHE_WARM)
        text_add(&id, "/warm");
    char *printable = text_printable(id.data);
    text_free(&id);
    return printable;
}

char *group_id(const Group *group) {
    return make_id(group, NULL, (PbDim3){0});
}

char *case_id(const Group *group, const char *variant, PbDim3 block) {
    return make_id(group, variant, block);
}
