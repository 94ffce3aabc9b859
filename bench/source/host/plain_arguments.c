/* Gives values to the arguments of an entry function that are no sizes: coefficients, streams, blocks and
 * switches. */
#include "bench/source/host/calls.h"
#include "bench/source/host/entry.h"
#include "bench/source/infer/steps.h"

/* Binds a floating-point argument to a stencil's coefficient, to the parameter of the same name, or to a
 * neutral scale: in `gemm(..., float alpha, float beta)` those are 1 and 0. */
static const char *formula_of_real(const Entry *entry, const char *name, bool is_first_real) {
    const PbWorkload *workload = entry->sweep->workload;
    const PbForms *forms = pb_forms_of(workload);
    if (param_named(workload, forms->centre) != NONE)
        return is_first_real ? forms->centre : forms->neighbour;
    if (param_named(workload, name) != NONE)
        return workload->params[param_named(workload, name)].name;
    if (forms->is_product && name_has(name, "beta"))
        return "0";
    return forms->scales_inputs || name_has(name, "alpha") ? "1" : NULL;
}

/* The value of a kernel's constant such as TILE_SIZE, or NULL. */
static const char *tile_constant(const Entry *entry) {
    const Trace *trace = &entry->kernel->trace;
    for (size_t i = 0; i < trace->constant_count; i++)
        if (name_has(trace->constants[i]->name, "tile") && expr_value(trace->constants[i]->expr) >= 1)
            return arena_format(entry->unit->arena, "%.0f", expr_value(trace->constants[i]->expr));
    return NULL;
}

const char *plain_formula(const Entry *entry, const Argument *parameter, bool is_first_real) {
    const PbWorkload *workload = entry->sweep->workload;
    for (size_t i = 0; i < entry->request->bind_count; i++)
        if (strcmp(entry->request->binds[i].name, parameter->name) == 0)
            return entry->request->binds[i].value;
    if (text_equal(parameter->type.name, "cudaStream_t"))
        return "0";
    /* The book's tiled merge is told how many elements of shared memory to use. */
    if (entry->kernel && name_has(parameter->name, "tile") && entry->sweep->workload->axes[1] == PB_NO_AXIS)
        return span_find(entry->function->body, "extern") ? "1024" : tile_constant(entry);
    if (parameter->type.is_real)
        return formula_of_real(entry, parameter->name, is_first_real);
    const int param = pb_forms_of(workload)->signatures ? NONE : param_named(workload, parameter->name);
    return param == NONE ? NULL : workload->params[param].name;
}

/* Whether a kernel that the function launches has a `__shared__` array of a fixed size. */
static bool has_fixed_shared_memory(const Entry *entry) {
    const Declarations *all = &entry->unit->declarations;
    const bool *reached = declarations_reached(entry->unit, entry->function);
    for (size_t i = 0; i < all->count; i++)
        for (const Token *token = all->items[i].all.begin; reached[i] && token < all->items[i].all.end;
             token++) {
            const Token *bracket =
                is(token, "__shared__") ? span_find((Span){token, skip_until(token, ";")}, "[") : NULL;
            if (bracket && !is(bracket + 1, "]"))
                return true;
        }
    return false;
}

static bool has_flat_blocks(const Entry *entry) {
    return entry->sweep->workload->axes[1] == PB_NO_AXIS ||
           (pb_forms_of(entry->sweep->workload)->may_be_one_row &&
            !entry_names_member(entry, "threadIdx", "y"));
}

/* A switch between two ways to do one job is off at a third of the sizes, so that both ways are checked. Only
 * one is timed. */
static UsualSetting both_ways(const Entry *entry) {
    return (UsualSetting){arena_format(entry->unit->arena, "!launch->is_checked || %s %% 3 != 1",
                                       entry->sweep->workload->size_keys[0]),
                          .meaning = "1 and 0 at different sizes"};
}

UsualSetting usual_setting(const Entry *entry, const Argument *parameter, bool switches_on) {
    const PbForms *forms = pb_forms_of(entry->sweep->workload);
    const char *name = parameter->name;
    const bool is_bool =
        !parameter->owner && span_find(parameter_at(entry->function, parameter->position), "bool");
    if (entry->kernel || parameter->type.is_real || name_has(name, "blocks grid"))
        return (UsualSetting){0};
    if (name_has(name, "verbose debug print"))
        return (UsualSetting){.value = "0"};
    /* A sort's passes, or a stencil's steps in time, are more than a benchmark's repeats. */
    if (name_has(name, "iterations iters repeat repeats reps runs trials"))
        return (UsualSetting){"1", .is_guess = forms->iterates || !forms->needs_its_launch};
    if ((is_bool || name_has(name, "use")) &&
        name_has(name, "shared smem tiled tiling naive fast optimized optimised vectorize vectorized"))
        return both_ways(entry);
    if (is_bool || (name_has(name, "use flag mode option variant version method vectorize shared") &&
                    !name_has(name, "size bytes")))
        return (UsualSetting){switches_on ? "1" : "0", .is_guess = !is_bool, .is_switch = true};
    if (!has_flat_blocks(entry))
        return (UsualSetting){0};
    if ((name_has(name, "thread") && name_has(name, "items elements elems")) ||
        name_has(name, "coarse coarsening") || (name_has(name, "radix") && name_has(name, "bits")))
        return (UsualSetting){"4", .is_guess = true};
    /* Any usual block must do for `int threads_per_block`, unless an array in a kernel is sized for one. */
    if (name_has(name, "threads tpb") || (name_has(name, "block") && name_has(name, "size dim")))
        return (UsualSetting){"256", .is_guess = has_fixed_shared_memory(entry) ||
                                                 !(name_has(name, "block") && name_has(name, "threads"))};
    return (UsualSetting){0};
}
