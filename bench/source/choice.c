/* Which of a file's kernels get a row. */
#include "bench/source/draft.h"

static bool is_kernel(const Declaration *it) {
    return it->is_kernel && !span_is_empty(it->body) && it->name_count > 0;
}

size_t kernel_count(const Unit *unit) {
    size_t count = 0;
    for (size_t i = 0; i < unit->declarations.count; i++)
        count += is_kernel(&unit->declarations.items[i]);
    return count;
}

const char *kernel_label(const Unit *unit, const Declaration *kernel) {
    const char *name = kernel->names[0]->text;
    int namesakes = 0;
    for (const Declaration *it = unit->declarations.items; it < kernel; it++)
        namesakes += is_kernel(it) && is(it->names[0], name);
    return namesakes > 0 ? arena_format(unit->arena, "%s.%d", name, namesakes + 1) : name;
}

static bool is_named(const Unit *unit, const Declaration *kernel, const char *name) {
    const char *label = kernel_label(unit, kernel);
    return strcmp(label, name) == 0 ||
           strcmp(arena_format(unit->arena, "%s%s", kernel->scope, label), name) == 0;
}

static const char *find_unknown_name(const Unit *unit, const Request *request) {
    for (size_t k = 0; k < request->kernel_count; k++) {
        bool is_known = false;
        for (size_t i = 0; i < unit->declarations.count; i++)
            is_known |= is_kernel(&unit->declarations.items[i]) &&
                        is_named(unit, &unit->declarations.items[i], request->kernels[k]);
        if (!is_known)
            return request->kernels[k];
    }
    return NULL;
}

static bool is_asked_for(const Unit *unit, const Request *request, const Declaration *kernel) {
    for (size_t i = 0; i < request->kernel_count; i++)
        if (is_named(unit, kernel, request->kernels[i]))
            return true;
    return request->kernel_count == 0;
}

typedef enum Standing {
    OTHER_KIND,
    NAMED_FOR_ANOTHER_JOB,
    NAMED_FOR_THIS_JOB_BUT_OTHER_KIND,
    UNCLEAR,
    FITS
} Standing;

static Standing standing_of(const Fit *fit) {
    const int suits = name_suits_workload(fit->name, fit->sweep->workload);
    if (fit->is_other_kind)
        return suits > 0 ? NAMED_FOR_THIS_JOB_BUT_OTHER_KIND : OTHER_KIND;
    return suits < 0 ? NAMED_FOR_ANOTHER_JOB : fit->question && suits == 0 ? UNCLEAR : FITS;
}

/* Beside `blurKernel`, `edges` does another job; `tiled` or one with the same parameters does not. */
static bool is_stranger(const Fit *fit, const Fit *all, const Fit *end) {
    if (name_suits_workload(fit->name, fit->sweep->workload) > 0 || name_says_how(fit->name))
        return false;
    bool has_named = false;
    for (const Fit *other = all; other < end; other++) {
        if (other->question || name_suits_workload(other->name, other->sweep->workload) <= 0)
            continue;
        if (strcmp(span_text(fit->arena, other->kernel->parameters),
                   span_text(fit->arena, fit->kernel->parameters)) == 0)
            return false;
        /* Nothing else that is common takes two matrices and loops. */
        has_named |=
            fit->terms.buffer_count <= 2 || (fit->trace.loop_count == 0 && other->trace.loop_count > 0);
    }
    return has_named;
}

static Fit *no_kernel(Unit *unit, const char *unknown_name) {
    Text names = {0};
    for (size_t i = 0; i < unit->declarations.count; i++)
        if (is_kernel(&unit->declarations.items[i]))
            text_add(&names, "%s%s", names.length > 0 ? ", " : "",
                     kernel_label(unit, &unit->declarations.items[i]));
    Fit *fit = NEW(unit->arena, Fit);
    if (names.length > 0)
        fit->question = arena_format(unit->arena, "the file has no kernel named %s. It has %s.", unknown_name,
                                     arena_take(unit->arena, &names));
    else if (unit->missing_count > 0)
        fit->question = arena_format(
            unit->arena,
            "the file has no __global__ function. If it is in %s, which was not found, add -I FOLDER.",
            unit->missing[0]);
    else
        fit->question = "the file has no __global__ function.";
    return fit;
}

Fit *choose_kernels(Unit *unit, const Submission *submission, size_t *count, const char **left_out) {
    const Request *request = submission->request;
    const char *unknown_name = find_unknown_name(unit, request);
    *count = 1;
    *left_out = "";
    if (unknown_name || kernel_count(unit) == 0)
        return no_kernel(unit, unknown_name);
    Trace *host = NEW(unit->arena, Trace);
    *host = trace_host(unit);
    Fit *fits = arena_alloc(unit->arena, kernel_count(unit) * sizeof *fits), *end = fits;
    Standing best = OTHER_KIND;
    for (const Declaration *it = unit->declarations.items;
         it < unit->declarations.items + unit->declarations.count; it++) {
        if (!is_kernel(it) || !is_asked_for(unit, request, it))
            continue;
        *end = (Fit){.arena = unit->arena,
                     .unit = unit,
                     .request = request,
                     .sweep = submission->sweep,
                     .kernel = it,
                     .host = host};
        fit_kernel(end);
        best = standing_of(end) > best ? standing_of(end) : best;
        end++;
    }
    Text others = {0};
    *count = 0;
    Fit *chosen = arena_alloc(unit->arena, kernel_count(unit) * sizeof *chosen);
    for (const Fit *fit = fits; fit < end; fit++)
        if (request->kernel_count > 0 || (standing_of(fit) == best && !is_stranger(fit, fits, end)))
            chosen[(*count)++] = *fit;
        else
            text_add(&others, "%s%s", others.length > 0 ? ", " : "", kernel_label(unit, fit->kernel));
    *left_out = arena_take(unit->arena, &others);
    return chosen;
}
