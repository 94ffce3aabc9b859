#include "bench/source/checks.h"

#include "bench/source/adapter/sizes.h"
#include "bench/source/host/calls.h"
#include "bench/source/infer/steps.h"
#include "bench/source/module/adapter.h"

#include <inttypes.h>

/* These sizes expose hidden limits: they exceed what a byte can count, the threads of one block, or the
 * length that two levels of blocks can scan. */
enum {
    LONG_SQUARE_SIDE = 264,
    LONG_SIDE = 1031,
    SHORT_SIDE = 5,
    TINY_SIDES = 4,
    SEVERAL_WIDE_BLOCKS = 4 * 1024 + 1029,
    ONE_PAST_ANY_TILE = (1 << 15) + 1, /* `(n / 16 + 255) / 256` blocks leave that last element out */
    LONGER_THAN_SMALL_LEVELS = (1 << 18) + 1029,
    LONG_VECTOR = (1 << 20) + 1029,
    LONGER_THAN_TWO_LEVELS = (1 << 22) + 1029
};
static const double MOST_STEPS = 1.5e8, MOST_BYTES = 3e8, MOST_SQUARE_BYTES = 1e7;
/* A size at which the pilot saw a launch fail is worth a longer wait. */
static const double MOST_STEPS_TO_A_FAILURE = 2e9;

typedef struct Checks {
    Variant *variant;
    const Sweep *sweep;
    Arena *arena;
    PbProblem problem; /* the problem that the variant is normally run on */
    Text tried;
} Checks;

static void add_tried(Checks *checks, const char *what) {
    text_add(&checks->tried, "%s%s", checks->tried.length > 0 ? "; " : "", what);
}

/* Adds a check with other parameter values, such as "radius=2". It is left out unless `is_free` allows every
 * parameter that it changes. */
static void add_settings(Checks *checks, const char *settings, const bool *is_free) {
    const PbWorkload *workload = checks->sweep->workload;
    ExtraCheck check = {.problem = checks->problem};
    bool applies = settings && settings_apply(checks->sweep, settings, &check.problem);
    for (int i = 0; i < workload->param_count; i++) {
        check.changes[i] = check.problem.param[i].number != checks->problem.param[i].number;
        applies &= !check.changes[i] || (is_free[i] && !checks->sweep->params[i].given);
    }
    const char *changed = settings_between(checks->arena, workload, &checks->problem, &check.problem);
    if (!applies || !*changed)
        return;
    memset(check.problem.size, 0, sizeof check.problem.size);
    variant_add_check(checks->variant, check);
    add_tried(checks, changed);
}

static bool add_size_within(Checks *checks, PbProblem problem, double most_steps, double most_bytes) {
    const PbWorkload *workload = checks->sweep->workload;
    if (workload->admit)
        workload->admit(workload, &problem);
    const PbCost cost = workload->cost(workload, &problem);
    if (cost.steps > most_steps || cost.bytes > most_bytes || workload->fixed_data)
        return false;
    variant_add_check(checks->variant, (ExtraCheck){.problem = problem});
    return true;
}

static bool add_size(Checks *checks, PbProblem problem, double most_bytes) {
    return add_size_within(checks, problem, MOST_STEPS, most_bytes);
}

static PbProblem with_long_side(const Checks *checks, int size, int64_t side, int64_t others) {
    PbProblem problem = checks->problem;
    for (int i = 0; i < checks->sweep->workload->size_count; i++)
        problem.size[i] = i == size ? side : others;
    return problem;
}

static void add_long_sides(Checks *checks, bool is_square) {
    const int count = checks->sweep->workload->size_count;
    for (int i = 0; i < count && count > 1 && !is_square; i++)
        add_size(checks, with_long_side(checks, i, LONG_SIDE, SHORT_SIDE), MOST_BYTES);
    if (is_square)
        add_size(checks, with_long_side(checks, 0, LONG_SQUARE_SIDE, LONG_SQUARE_SIDE), MOST_SQUARE_BYTES);
}

static bool has_wide_indices(const Unit *unit, const bool *is_reached, const Declaration *function) {
    static const char wide[] = "long size_t int64_t uint64_t ptrdiff_t i64 u64";
    bool has = function->is_kernel && span_find(function->body, wide);
    for (size_t i = 0; is_reached && i < unit->declarations.count; i++)
        has |= is_reached[i] && unit->declarations.items[i].is_kernel &&
               span_find(unit->declarations.items[i].body, wide);
    return has;
}

/* Adds a note that gives the largest size, with equal sides, at which an `int` can index every buffer. */
static void add_index_limit(const Checks *checks, Text *notes) {
    const PbWorkload *workload = checks->sweep->workload;
    if (workload->fixed_data || workload->count)
        return;
    int64_t safe = 0;
    for (int64_t step = (int64_t)1 << (workload->size_count == 1 ? 31 : 60 / workload->size_count - 1);
         step > 0; step /= 2) {
        PbProblem problem = with_long_side(checks, 0, safe + step, safe + step);
        if (workload->admit)
            workload->admit(workload, &problem);
        PbBuffer buffers[PB_MAX_BUFFERS];
        bool fits = safe + step <= INT32_MAX;
        for (int b = fits ? workload->buffers(workload, &problem, buffers) : 0; b-- > 0;)
            fits &= (double)buffers[b].extent.x * (double)buffers[b].extent.y * (double)buffers[b].extent.z *
                        buffers[b].channels <=
                    INT32_MAX;
        safe += fits ? step : 0;
    }
    text_add(notes, "Limit: Its 32-bit indices reach 2^31 - 1 elements, so they are safe up to ");
    for (int i = 0; i < workload->size_count; i++)
        text_add(notes, "%s = ", workload->size_keys[i]);
    text_add_count(notes, safe);
    text_add(notes, "%s. A larger product on the way to an index would overflow sooner.\n",
             workload->size_count == 1 ? ", less one grid's threads" : "");
}

static void add_tried_note(Checks *checks, Text *notes) {
    if (checks->tried.length > 0)
        text_add(notes, "Also tried: %s\n", checks->tried.data);
    text_free(&checks->tried);
}

static void add_variation(Checks *checks, int variation, const char *arguments) {
    ExtraCheck check = {.problem = checks->problem, .variation = variation};
    memset(check.problem.size, 0, sizeof check.problem.size);
    text_copy(check.arguments, sizeof check.arguments, arguments);
    variant_add_check(checks->variant, check);
    add_tried(checks, arguments);
}

/* Adds a note that lists the arguments that were tested with only one of their possible values. */
static void add_untried(const Inference *inferred, const bool *is_free, Text *notes) {
    Text held = {0};
    FOR_EACH_OPERAND(operand, inferred) {
        bool is_held = operand->argument && operand->formula && operand->formula->is_constant &&
                       !operand->is_stated && operand_is_used(inferred, operand) &&
                       !((operand->is_alpha || operand->is_beta) && adapter_varies_scales(inferred));
        for (int i = 0; i < inferred->symbols.workload->param_count; i++)
            is_held |= operand->argument && expr_uses(operand->formula, inferred->symbols.param[i]) &&
                       !is_free[i] && !inferred->sweep->params[i].given;
        if (is_held)
            text_add(&held, "%s%s=%.9g", held.length > 0 ? ", " : "", operand->name,
                     expr_value(operand->formula));
        else if (operand->is_pitch && !adapter_varies_pitches(inferred))
            text_add(&held, "%sa `%s` of one row", held.length > 0 ? ", " : "", operand->name);
    }
    if (held.length > 0)
        text_add(notes, "Limit: The verdict holds for %s; no other value was tried.\n", held.data);
    text_free(&held);
}

void checks_add_for_kernel(Variant *variant, const Inference *inferred, Text *notes) {
    const WorkloadSymbols *symbols = &inferred->symbols;
    Checks checks = {variant, inferred->sweep, inferred->arena, symbols->problem, {0}};
    bool is_free[PB_MAX_PARAMS] = {false};
    for (int i = 0; i < symbols->workload->param_count; i++)
        FOR_EACH_OPERAND(operand, inferred)
    is_free[i] |= ((operand->argument && expr_uses(operand->formula, symbols->param[i])) ||
                   (operand->holds_coefficients && (i == symbols->centre || i == symbols->neighbour))) &&
                  symbols->forms->other_values[0];
    if (symbols->radius != NONE)
        is_free[symbols->radius] &= inferred->other_radius > 0;
    /* A kernel with a fixed block, or with `int sum[3]`, may support only so many channels. */
    if (symbols->channels != NONE)
        is_free[symbols->channels] &= inferred->takes_any_channels;
    FOR_EACH_OPERAND(operand, inferred)
    if (symbols->centre != NONE && operand->formula == symbols->param[symbols->centre]->expr &&
        !operand->type.is_real)
        is_free[symbols->centre] = false;
    for (int i = 0; i < PB_MAX_OTHER_VALUES; i++)
        add_settings(&checks, symbols->forms->other_values[i], is_free);
    if (adapter_varies_scales(inferred))
        add_variation(&checks, PB_OTHER_SCALES, "other values of alpha and beta");
    if (adapter_varies_pitches(inferred))
        add_variation(&checks, PB_OTHER_PITCHES, "rows with a gap after them, another in each array");
    add_long_sides(&checks, symbols->workload->size_count > 1 &&
                                inferred->rules.same_as[symbols->workload->size_count - 1] == 0);
    add_tried_note(&checks, notes);
    add_untried(inferred, is_free, notes);
    if (!has_wide_indices(inferred->unit, NULL, inferred->kernel) && inferred->rules.pinned[0] == 0 &&
        inferred->rules.most[0] == 0)
        add_index_limit(&checks, notes);
}

void checks_add_for_entry(Variant *variant, const Entry *entry, const ExaminedEntry *examined, Text *notes) {
    const PbWorkload *workload = entry->sweep->workload;
    const PbForms *forms = pb_forms_of(workload);
    const Binding *binding = &examined->binding;
    const PilotOutcome *pilot = &examined->pilot;
    Checks checks = {variant, entry->sweep, entry->unit->arena, binding->problem, {0}};
    bool is_free[PB_MAX_PARAMS] = {false};
    for (int i = 0; i < workload->param_count; i++)
        is_free[i] = binding_passes(entry, binding, i) && !(entry->kernel && entry->kernel->trace.cooperates);
    const int radius = param_named(workload, "radius");
    if (examined->has_filter_of_one_size && memchr(is_free, true, sizeof is_free)) {
        memset(is_free, false, sizeof is_free);
        text_add(notes, "Limit: Its filter's array suits a radius of %g, so no other was tried.\n",
                 binding->problem.param[radius].number);
    }
    if (binding_counts_reals(entry, binding))
        text_add(
            notes,
            "Limit: Its values were whole numbers within its range, so the edges of its bins were not tested.\n");
    if (param_named(workload, forms->channels) != NONE)
        is_free[param_named(workload, forms->channels)] &= examined->takes_any_channels;
    for (int i = 0; i < PB_MAX_OTHER_VALUES; i++)
        add_settings(&checks, forms->other_values[i], is_free);
    add_settings(&checks, binding->signature ? binding->signature->other_values : NULL, is_free);
    add_settings(&checks,
                 binding->signature && binding->is_sites_form ? binding->signature->sites_values : NULL,
                 is_free);
    const bool is_square = workload->size_count > 1 && binding->rules[workload->size_count - 1].same_as == 0;
    const bool is_vector = workload->size_count == 1 || binding->rules[1].pinned == 1;
    add_long_sides(&checks, is_square);
    /* A fixed grid, such as `<<<4, 128>>>`, has blocks with nothing to do at a few elements. */
    for (int64_t side = 2; side <= TINY_SIDES && !entry->kernel; side++)
        add_size(&checks, with_long_side(&checks, 0, side, is_square ? side : side + 1), MOST_BYTES);
    /* A launch with its arguments swapped, `<<<block, grid>>>`, fails only once the grid has many blocks. */
    if (!is_vector && !entry->kernel) {
        PbProblem wide = with_long_side(&checks, 0, LONG_SIDE, is_square ? LONG_SIDE : SHORT_SIDE);
        wide.size[1] = is_square ? LONG_SIDE : LONG_SIDE / 2;
        add_size(&checks, wide, MOST_BYTES);
    }
    if (is_vector && !entry->kernel) {
        add_size(&checks, with_long_side(&checks, 0, SEVERAL_WIDE_BLOCKS, 1), MOST_BYTES);
        add_size(&checks, with_long_side(&checks, 0, ONE_PAST_ANY_TILE, 1), MOST_BYTES);
    }
    /* This is affordable only where the sizes add up, as a merge's do, and do not multiply. */
    if (!is_vector && !entry->kernel && forms->work_items)
        add_size(&checks, with_long_side(&checks, 0, LONG_VECTOR / 2, LONG_VECTOR / 2), MOST_BYTES);
    for (int i = 0; i < workload->size_count; i++) {
        const int64_t side = pilot->capped_from[i] + 3;
        if (pilot->capped_from[i] > 0 &&
            !add_size_within(&checks, with_long_side(&checks, i, side, is_square ? side : 2),
                             pilot->fails_at_cap ? MOST_STEPS_TO_A_FAILURE : MOST_STEPS, MOST_BYTES))
            text_add(notes,
                     "Limit: Its grid stops growing before %s=%" PRId64 ", which is too large to try.\n",
                     workload->size_keys[i], pilot->capped_from[i]);
    }
    const int64_t longest = pilot->has_steps && forms->section ? LONGER_THAN_TWO_LEVELS : LONG_VECTOR;
    /* Two levels of small blocks fail much sooner, and that is quicker to show. */
    if (longest == LONGER_THAN_TWO_LEVELS && pilot->declines_above == 0 && !entry->kernel)
        add_size(&checks, with_long_side(&checks, 0, LONGER_THAN_SMALL_LEVELS, 1), MOST_BYTES);
    if (is_vector && pilot->declines_above == 0 && !entry->kernel &&
        !add_size(&checks, with_long_side(&checks, 0, longest, 1), MOST_BYTES) && !workload->fixed_data)
        text_add(notes, "Limit: It was not tried at a million elements, which would take too long.\n");
    add_tried_note(&checks, notes);
    if (!has_wide_indices(entry->unit, declarations_reached(entry->unit, entry->function), entry->function) &&
        !pilot->rounds_size && pilot->declines_above + binding->rules[0].most + binding->rules[0].pinned == 0)
        add_index_limit(&checks, notes);
}
