#include "bench/source/host/problems.h"

#include "bench/source/infer/steps.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MAX_VALUES = 8 };

int param_named(const PbWorkload *workload, const char *name) {
    for (int i = 0; name && i < workload->param_count; i++)
        if (names_match(workload->params[i].name, name))
            return i;
    return NONE;
}

static bool read_value(const PbParam *param, const char *text, PbValue *value) {
    *value = (PbValue){0};
    if (param->kind <= PB_REAL) {
        value->number = strtod(text, NULL);
        return value->number >= param->min && value->number <= param->max;
    }
    text_copy(value->text, sizeof value->text, text);
    for (int i = 0; param->kind == PB_CHOICE && param->choices[i]; i++)
        if (strcmp(param->choices[i], text) == 0) {
            value->number = i;
            return true;
        }
    return param->kind == PB_WORD;
}

bool setting_apply(const Sweep *sweep, const char *key, const char *text, PbProblem *problem) {
    const PbWorkload *workload = sweep->workload;
    for (int i = 0; i < workload->size_count; i++)
        if (strcmp(workload->size_keys[i], key) == 0) {
            problem->size[i] = strtoll(text, NULL, 10);
            return true;
        }
    const int param = param_named(workload, key);
    PbValue value;
    if (param == NONE || !read_value(&workload->params[param], text, &value))
        return false;
    const ParamAxis *asked = &sweep->params[param];
    bool is_allowed = !asked->given;
    for (size_t i = 0; i < asked->count; i++)
        is_allowed |= asked->values[i].number == value.number;
    if (is_allowed)
        problem->param[param] = value;
    return is_allowed;
}

bool settings_apply(const Sweep *sweep, const char *settings, PbProblem *problem) {
    char *copy = text_format("%s", settings ? settings : ""), *rest = copy;
    bool ok = true;
    for (char *value; ok && (value = strtok_r(rest, " ", &rest));) {
        const char *key = strsep(&value, "=");
        ok = value && setting_apply(sweep, key, value, problem);
    }
    free(copy);
    return ok;
}

void problem_take_type(const Sweep *sweep, int bytes, bool is_real, bool is_unsigned, PbProblem *problem) {
    const char *const kinds = is_real ? "f" : is_unsigned ? "ui" : "iu";
    bool is_taken = false;
    for (const char *kind = kinds; *kind && !is_taken; kind++) {
        char *name = text_format("%c%d", *kind, 8 * bytes);
        is_taken = setting_apply(sweep, "dtype", name, problem);
        free(name);
    }
    if (!is_taken && bytes == 8)
        problem_take_type(sweep, 4, is_real, is_unsigned, problem);
}

const char *settings_between(Arena *arena, const PbWorkload *workload, const PbProblem *from,
                             const PbProblem *to) {
    Text text = {0};
    for (int i = 0; i < workload->param_count; i++)
        if (from->param[i].number != to->param[i].number) {
            text_add(&text, "%s%s=", text.length > 0 ? " " : "", workload->params[i].name);
            text_add_value(&text, &workload->params[i], &to->param[i]);
        }
    return arena_take(arena, &text);
}

typedef struct Values {
    int64_t items[MAX_VALUES];
    int count;
} Values;

static void add_value(Values *values, int64_t value) {
    for (int i = 0; i < values->count; i++)
        if (values->items[i] == value)
            return;
    if (value > 0 && values->count < MAX_VALUES)
        values->items[values->count++] = value;
}

/* The file's own constants come first, then the usual values, and last the numbers that have no name. */
static Values values_of(const ProblemSearch *search, const PbFixedParam *fixed) {
    Values values = {0};
    for (int unnamed = 0; unnamed < 2; unnamed++) {
        for (int i = 0; unnamed && i < PB_COUNT(fixed->usual); i++)
            add_value(&values, fixed->usual[i]);
        for (const NamedNumber *it = search->numbers; it < search->numbers + search->number_count; it++) {
            if (unnamed ? it->name != NULL : !it->name || !name_has(it->name, fixed->words))
                continue;
            add_value(&values, it->value);
            if (fixed->may_be_side && it->value % 2 == 1)
                add_value(&values, it->value / 2);
        }
    }
    return values;
}

static void add_choice(const ProblemSearch *search, ProblemChoices *choices, ProblemChoice choice) {
    const PbWorkload *workload = search->sweep->workload;
    PbMessage why;
    for (size_t i = 0; i < choices->count; i++)
        if (!*settings_between(search->arena, workload, &choices->items[i].problem, &choice.problem))
            return;
    for (int i = 0; i < workload->param_count; i++)
        if (search->is_settled[i] && choice.problem.param[i].number != search->base.param[i].number)
            return;
    PbProblem admitted = choice.problem;
    if (workload->admit)
        workload->admit(workload, &admitted);
    if (choices->count < MAX_PROBLEMS &&
        (!workload->validate || workload->validate(workload, &admitted, &why)))
        *PUSH(search->arena, choices->items, choices->count) = choice;
}

/* Whether device code has one of `tokens`, after one of `operators` unless that is NULL. */
static bool kernels_have(const Unit *unit, const char *operators, const char *tokens) {
    const Declarations *all = &unit->declarations;
    for (const Declaration *it = all->items; tokens && it < all->items + all->count; it++)
        for (const Token *token = it->body.begin; (it->is_kernel || it->is_device) && token < it->body.end;
             token++)
            if (is_any(token, tokens) && (!operators || is_any(token - 1, operators)))
                return true;
    return false;
}

/* Code that is right in no problem is diagnosed in the first. */
static void put_likely_first(ProblemChoices choices) {
    for (size_t i = 0, likely = 0; i < choices.count; i++) {
        const ProblemChoice choice = choices.items[i];
        if (!choice.is_likely)
            continue;
        memmove(choices.items + likely + 1, choices.items + likely, (i - likely) * sizeof choice);
        choices.items[likely++] = choice;
    }
}

ProblemChoices problems_to_try(const ProblemSearch *search) {
    const PbForms *forms = pb_forms_of(search->sweep->workload);
    ProblemChoices choices = {0};
    *PUSH(search->arena, choices.items, choices.count) = (ProblemChoice){.problem = search->base};
    for (const PbFixedParam *fixed = forms->fixed_params; fixed && fixed->param; fixed++) {
        const Values values = values_of(search, fixed);
        const size_t before = choices.count;
        for (int v = 0; v < values.count; v++)
            for (size_t i = 0; i < before; i++) {
                ProblemChoice choice = choices.items[i];
                const char *value = arena_format(search->arena, "%" PRId64, values.items[v]);
                if (setting_apply(search->sweep, fixed->param, value, &choice.problem))
                    add_choice(search, &choices, choice);
            }
    }
    const size_t plain = choices.count;
    for (size_t i = 0; i < plain; i++)
        for (const PbRelated *related = forms->related; related && related->settings; related++) {
            ProblemChoice choice = {choices.items[i].problem, related->description,
                                    kernels_have(search->unit, NULL, related->signs)};
            const bool applies = settings_apply(search->sweep, related->when, &choice.problem) &&
                                 !*settings_between(search->arena, search->sweep->workload,
                                                    &choices.items[i].problem, &choice.problem);
            if (applies && !kernels_have(search->unit, "< <= > >=", related->never_compared) &&
                settings_apply(search->sweep, related->settings, &choice.problem))
                add_choice(search, &choices, choice);
        }
    put_likely_first(choices);
    return choices;
}

int64_t problem_elements(const PbWorkload *workload, const PbProblem *problem) {
    int64_t elements = problem->size[0];
    for (int i = 1; i < workload->size_count; i++)
        elements =
            pb_forms_of(workload)->work_items ? elements + problem->size[i] : elements * problem->size[i];
    return elements;
}
