/* Decides which of a file's kernels get a row in the results. */
#include "bench/source/host/calls.h"
#include "bench/source/infer/steps.h"
#include "bench/source/variants.h"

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

/* How well a kernel suits the workload, in order from worst to best. */
typedef enum Suitability {
    OTHER_KIND,
    NAMED_FOR_ANOTHER_JOB,
    NAMED_FOR_THIS_JOB_BUT_OTHER_KIND,
    UNCLEAR,
    FITS
} Suitability;

static Suitability suitability_of(const Inference *inferred) {
    const int suits = name_suits_workload(inferred->name, inferred->sweep->workload);
    if (inferred->is_other_kind)
        return suits > 0 ? NAMED_FOR_THIS_JOB_BUT_OTHER_KIND : OTHER_KIND;
    return suits < 0 ? NAMED_FOR_ANOTHER_JOB : inferred->question && suits == 0 ? UNCLEAR : FITS;
}

/* Guesses whether a kernel does another job than the workload's. Next to `blurKernel`, a kernel named `edges`
 * may do so; a kernel named `tiled`, or one with the same parameters, does not. */
static bool may_do_another_job(const Inference *inferred, Inferences all) {
    if (name_suits_workload(inferred->name, inferred->sweep->workload) > 0 || name_says_how(inferred->name))
        return false;
    bool has_named = false;
    for (const Inference *other = all.items; other < all.items + all.count; other++) {
        if (other->question || name_suits_workload(other->name, other->sweep->workload) <= 0)
            continue;
        if (have_same_parameters(other->kernel, inferred->kernel))
            return false;
        /* A kernel with two 2-D inputs and an inner loop is taken to be a product, whatever its name. */
        has_named |= !inferred->symbols.forms->is_product || inferred->trace.loop_count == 0;
    }
    return has_named;
}

/* Whether the file passes the first kernel's output to the second as an input, as in a separable blur:
 * `blurRows<<<g, b>>>(in, tmp); blurColumns<<<g, b>>>(tmp, out);` */
static bool feeds(const Inference *first, const Inference *second) {
    for (const Operand *out = first->operands; out < first->operands + first->operand_count; out++)
        for (const Operand *in = second->operands; in < second->operands + second->operand_count; in++)
            if (out->buffer == first->symbols.output && in->buffer != NONE &&
                in->buffer != second->symbols.output && out->passed && in->passed &&
                out->passed->expr->op == OP_SYMBOL && out->passed->expr == in->passed->expr)
                return true;
    return false;
}

static void weigh_name_and_role(Inference *inferred, Inferences all, Suitability best) {
    const char *label = kernel_label(inferred->unit, inferred->kernel);
    if (suitability_of(inferred) < best)
        inferred->excuse =
            arena_format(inferred->arena, "its name says that it does another; --kernel %s judges it", label);
    else if (may_do_another_job(inferred, all))
        inferred->excuse = arena_format(
            inferred->arena,
            "its name and its parameters differ from those of the kernels that do; --kernel %s judges it",
            label);
    for (const Inference *other = all.items; other < all.items + all.count; other++)
        if (other->kernel != inferred->kernel &&
            name_suits_workload(other->name, other->sweep->workload) >= 0 &&
            (feeds(inferred, other) || feeds(other, inferred)))
            doubt(
                inferred,
                "the file launches it together with %s, so it may be one step of the job; --kernel %s judges it alone",
                other->name, label);
}

static Inference *no_kernel(Unit *unit, const char *unknown_name) {
    Text names = {0};
    for (size_t i = 0; i < unit->declarations.count; i++)
        if (is_kernel(&unit->declarations.items[i]))
            text_add(&names, "%s%s", names.length > 0 ? ", " : "",
                     kernel_label(unit, &unit->declarations.items[i]));
    Inference *inferred = NEW(unit->arena, Inference);
    if (names.length > 0)
        inferred->question = arena_format(unit->arena, "the file has no kernel named %s. It has %s.",
                                          unknown_name, arena_take(unit->arena, &names));
    else if (unit->missing_count > 0)
        inferred->question = arena_format(
            unit->arena,
            "the file has no __global__ function. If it is in %s, which was not found, add -I FOLDER.",
            unit->missing[0]);
    else
        inferred->question = "the file has no __global__ function.";
    return inferred;
}

Inferences kernels_infer(Unit *unit, const Submission *submission) {
    Trace *host = NEW(unit->arena, Trace);
    *host = trace_host(unit);
    Inferences all = {arena_alloc(unit->arena, (kernel_count(unit) + 1) * sizeof(Inference)), 0};
    for (const Declaration *it = unit->declarations.items;
         it < unit->declarations.items + unit->declarations.count; it++) {
        if (!is_kernel(it) || !is_asked_for(unit, submission->request, it))
            continue;
        all.items[all.count] = (Inference){.arena = unit->arena,
                                           .unit = unit,
                                           .request = submission->request,
                                           .sweep = submission->sweep,
                                           .kernel = it,
                                           .host = host};
        infer_kernel(&all.items[all.count++]);
    }
    return all;
}

Inferences kernels_choose(Unit *unit, const Request *request, Inferences all, const char **left_out) {
    const char *unknown_name = find_unknown_name(unit, request);
    *left_out = "";
    if (unknown_name || all.count == 0)
        return (Inferences){no_kernel(unit, unknown_name), 1};
    if (request->kernel_count > 0)
        return all;
    Suitability best = OTHER_KIND;
    for (size_t i = 0; i < all.count; i++)
        best = suitability_of(&all.items[i]) > best ? suitability_of(&all.items[i]) : best;
    Text others = {0};
    Inferences chosen = {arena_alloc(unit->arena, all.count * sizeof(Inference)), 0};
    for (const Inference *inferred = all.items; inferred < all.items + all.count; inferred++) {
        if (inferred->question && (suitability_of(inferred) < best || may_do_another_job(inferred, all))) {
            text_add(&others, "%s%s", others.length > 0 ? ", " : "", kernel_label(unit, inferred->kernel));
            continue;
        }
        chosen.items[chosen.count] = *inferred;
        weigh_name_and_role(&chosen.items[chosen.count++], all, best);
    }
    *left_out = arena_take(unit->arena, &others);
    return chosen;
}
