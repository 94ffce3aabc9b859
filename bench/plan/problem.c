/* Parameters, and the check of a whole problem. */
#include "bench/base/memory.h"
#include "bench/plan/parts.h"
#include "bench/plan/typed.h"

#include <stdlib.h>
#include <string.h>

static int param_find(const PbWorkload *workload, const char *name, Error *error) {
    const char *names[PB_MAX_PARAMS] = {0};
    for (int i = 0; i < workload->param_count; i++)
        names[i] = workload->params[i].name;
    char *kind = text_format("%s parameter", workload->name);
    const int index = word_find(name, kind, names, workload->param_count, error);
    free(kind);
    return index;
}

static bool read_word(Reader *reader, const cJSON *value, PbValue *result) {
    const char *typed = "";
    if (!read_text(reader, value, &typed))
        return false;
    char *word = word_trimmed(typed, strlen(typed));
    const bool fits = strlen(word) < sizeof result->text;
    text_copy(result->text, sizeof result->text, word);
    free(word);
    return fits || refuse(reader, value, "this is longer than the limit of %d bytes", PB_MAX_WORD - 1);
}

static bool read_param_value(Reader *reader, const cJSON *value, const PbParam *param, PbValue *result) {
    *result = (PbValue){0};
    if (param->kind == PB_WORD)
        return read_word(reader, value, result);
    if (param->kind == PB_REAL)
        return read_real(reader, value, param->min, param->max, &result->number);
    if (param->kind == PB_INTEGER) {
        int64_t integer = 0;
        const bool read = read_integer(reader, value, (int64_t)param->min, (int64_t)param->max, &integer);
        result->number = (double)integer;
        return read;
    }
    int index = 0;
    if (!read_choice(reader, value, param->name, param->choices, &index))
        return false;
    result->number = index;
    text_copy(result->text, sizeof result->text, param->choices[index]);
    return true;
}

static bool read_axis(Reader *reader, const cJSON *values, const PbParam *param, ParamAxis *axis) {
    free(axis->values);
    *axis = (ParamAxis){.given = true};
    FOR_EACH_ITEM(value, values) {
        if (axis->count == CONFIG_MAX_CASES)
            return refuse(reader, values, "this comes to more than the limit of %d cases", CONFIG_MAX_CASES);
        if (!read_param_value(reader, value, param, APPEND(axis->values, axis->count)))
            return false;
    }
    return read_nonempty(reader, values);
}

/* Whether the workload takes each value of each parameter, beside the first values of the others. */
static bool takes_every_value(const Sweep *sweep) {
    const PbWorkload *workload = sweep->workload;
    PbProblem first = problem_default(workload);
    for (int i = 0; i < workload->param_count; i++)
        first.param[i] = sweep->params[i].values[0];
    bool takes = true;
    for (int i = 0; i < workload->param_count; i++)
        for (size_t v = 0; v < sweep->params[i].count && workload->validate; v++) {
            PbProblem problem = first;
            PbMessage why;
            problem.param[i] = sweep->params[i].values[v];
            takes &= workload->validate(workload, &problem, &why);
        }
    return takes;
}

/* A byte cannot select one of 4,096 bins. So a `dtype` that is not given is the first that suits the other
 * parameters. */
static void choose_dtype(Sweep *sweep) {
    for (int i = 0; i < sweep->workload->param_count && !sweep->declaration; i++) {
        const PbParam *param = &sweep->workload->params[i];
        PbValue *value = sweep->params[i].values;
        if (sweep->params[i].given || param->kind != PB_CHOICE || !text_equal(param->name, "dtype"))
            continue;
        for (int choice = 0; param->choices[choice] && !takes_every_value(sweep); choice++) {
            value->number = choice;
            text_copy(value->text, sizeof value->text, param->choices[choice]);
        }
        if (!takes_every_value(sweep))
            *value = param->fallback;
    }
}

bool read_params(Reader *reader, const cJSON *params, Sweep *sweep) {
    const PbWorkload *workload = sweep->workload;
    for (int i = 0; i < workload->param_count; i++)
        if (sweep->params[i].count == 0)
            *APPEND(sweep->params[i].values, sweep->params[i].count) = workload->params[i].fallback;
    if (params && !cJSON_IsObject(params))
        return refuse_value(reader, params, "an object such as {\"radius\": [1, 3]}");
    bool seen[PB_MAX_PARAMS] = {0};
    for (const cJSON *member = params ? params->child : NULL; member; member = member->next) {
        const int index = param_find(workload, member->string, reader->error);
        if (index < 0)
            return blame(reader, member);
        if (seen[index])
            return refuse(reader, member, "the key \"%s\" is given twice", workload->params[index].name);
        seen[index] = true;
        if (!read_axis(reader, member, &workload->params[index], &sweep->params[index]))
            return false;
    }
    choose_dtype(sweep);
    return true;
}

PbProblem problem_default(const PbWorkload *workload) {
    PbProblem problem = {0};
    for (int i = 0; i < workload->size_count; i++)
        problem.size[i] = workload->default_sizes[0];
    for (int i = 0; i < workload->param_count; i++)
        problem.param[i] = workload->params[i].fallback;
    if (workload->admit)
        workload->admit(workload, &problem);
    return problem;
}

static bool sizes_overflow(const PbWorkload *workload, const PbProblem *problem) {
    int64_t product = 1;
    for (int i = 0; i < workload->size_count; i++)
        if (__builtin_mul_overflow(product, problem->size[i], &product))
            return true;
    return false;
}

/* The limit leaves room to add up the bytes of every buffer, with its reference and its bounds. */
static bool buffers_overflow(const PbWorkload *workload, const PbProblem *problem) {
    PbBuffer buffers[PB_MAX_BUFFERS];
    const int count = workload->buffers(workload, problem, buffers);
    double elements = 0;
    for (int i = 0; i < count; i++) {
        const PbDim3 extent = buffers[i].extent;
        elements += (double)extent.x * (double)extent.y * (double)extent.z * buffers[i].channels;
    }
    return elements > 0x1p57;
}

bool problem_check(const PbWorkload *workload, const PbProblem *problem, Error *error) {
    PbMessage why = {""};
    const bool overflow = sizes_overflow(workload, problem);
    if (!overflow && workload->validate && !workload->validate(workload, problem, &why))
        return fail(error, EXIT_INPUT, "%s", why.text);
    if (!overflow && !buffers_overflow(workload, problem))
        return true;
    Text size = {0};
    text_add_named_size(&size, workload, problem);
    error_set(error, EXIT_INPUT, "the size %s overflows 64-bit arithmetic", size.data);
    text_free(&size);
    return false;
}
