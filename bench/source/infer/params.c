/* The numbers that are not sizes: a radius, channels, coefficients, scale factors and tiles. */
#include "bench/declared/declared.h"
#include "bench/source/infer/probe.h"

#include <math.h>

enum { MOST_TAPS = 1024 };

static const PbDim3 usual_block = {16, 16, 1};

static bool is_constant(const Slot *slot) {
    return slot->symbol->kind == SYMBOL_CONSTANT;
}

static double passed_value(const Slot *slot) {
    return slot->passed ? expr_value(slot->passed->expr) : NAN;
}

static const char *quote(const Fit *fit, const Slot *slot) {
    return arena_format(fit->arena, "`%s`", slot->name);
}

/* A loop over the patch moves what is read, and not what is written to the output. */
static bool is_tap_loop(const Fit *fit, const Loop *loop) {
    bool reads = false;
    FOR_EACH_ACCESS(access, fit) {
        if (!expr_uses(access->offset, loop->counter) || access->memory->symbol->kind == SYMBOL_LOCAL)
            continue;
        if (access->writes)
            return false;
        reads = true;
    }
    return reads;
}

/* How many taps the patch has a side when the slot is `value`, or its own for NAN. */
static int64_t taps_at(const Fit *fit, const Slot *slot, double value) {
    probe_reset(fit, usual_block);
    fit->trace.block[0]->value = fit->trace.block[1]->value = PROBE_SIZE / 256; /* far from any edge */
    if (slot)
        slot->symbol->value = value;
    int64_t taps = 0;
    for (size_t i = 0; i < fit->trace.loop_count; i++) {
        const Loop *loop = fit->trace.loops[i];
        const int64_t passes = is_tap_loop(fit, loop) && (!slot || expr_uses(loop->condition, slot->symbol))
                                   ? loop_passes(loop, MOST_TAPS)
                                   : 0;
        taps = passes < MOST_TAPS && passes > taps ? passes : taps;
    }
    if (slot)
        slot->symbol->value = NAN;
    return taps;
}

static void bind_patch(Fit *fit, Slot *slot, bool is_side) {
    const int param = fit->terms.radius;
    const double own = is_constant(slot) ? slot->own_value : passed_value(slot);
    const Expr *radius = fit->terms.param[param]->expr, *one = expr_number(fit->arena, 1);
    terms_learn(fit, param, is_side ? floor(own / 2) : own, is_constant(slot) ? quote(fit, slot) : NULL);
    if (!is_constant(slot))
        slot_bind(slot,
                  is_side
                      ? expr_binary(fit->arena, OP_ADD,
                                    expr_binary(fit->arena, OP_MUL, expr_number(fit->arena, 2), radius), one)
                      : radius);
}

/* BLUR_SIZE is the radius in one file and the side of the patch in the next: the loops tell which. */
static void bind_radius(Fit *fit) {
    bool found = false;
    FOR_EACH_SLOT(slot, fit) {
        found |= slot->formula && expr_uses(slot->formula, fit->terms.param[fit->terms.radius]);
        bool is_sure;
        if (!slot_is_open(slot) || slot->type.is_real || (found && is_constant(slot)) ||
            (name_dimension(slot->name, &is_sure) != NONE &&
             !name_has(slot->name, "blur filter kernel mask window patch radius")))
            continue;
        const int64_t growth = taps_at(fit, slot, 7) - taps_at(fit, slot, 3);
        if (growth == 8 || growth == 4 || (!is_constant(slot) && name_has(slot->name, "radius rad"))) {
            bind_patch(fit, slot,
                       growth == 4 && taps_at(fit, slot, 7) > 5 && !name_has(slot->name, "radius"));
            found = true;
        }
    }
    const int64_t taps = found ? 0 : taps_at(fit, NULL, NAN);
    if (taps % 2 == 1)
        terms_learn(fit, fit->terms.radius, (double)(taps - 1) / 2, "the bounds of its loops");
}

/* In `(row * width + col) * channels + channel`, the second is added to the index. */
static bool is_channel_index(const Fit *fit, const Slot *slot) {
    probe_reset(fit, usual_block);
    FOR_EACH_ACCESS(access, fit)
    if (access->writes && access_slot(fit, access) &&
        slope(access->offset, slot->symbol) == sample_bytes(fit, access_slot(fit, access)) &&
        !expr_uses(access->guard, slot->symbol))
        return true;
    return false;
}

/* And the first is the distance between the pixels of neighbouring threads. */
static bool is_channel_count(const Fit *fit, const Slot *slot) {
    const double odd = 5;
    bool is_count = false;
    probe_reset(fit, usual_block);
    slot->symbol->value = odd;
    FOR_EACH_ACCESS(access, fit)
    for (int axis = 0; axis < 2 && access_slot(fit, access); axis++)
        is_count |= slope(access->offset, fit->trace.thread[axis]) ==
                    odd * sample_bytes(fit, access_slot(fit, access));
    /* So is a row's length, but then other threads are a single sample apart. */
    FOR_EACH_ACCESS(access, fit)
    for (int axis = 0; axis < 2 && access_slot(fit, access) && expr_uses(access->offset, slot->symbol);
         axis++)
        is_count &= slope(access->offset, fit->trace.thread[axis]) == 0 ||
                    fmod(slope(access->offset, fit->trace.thread[axis]), odd) == 0;
    bool is_sure;
    slot->symbol->value = PROBE_SIZE;
    for (size_t i = 0; i < fit->trace.comparison_count; i++)
        is_count &= !(fit->trace.comparisons[i].right == slot->symbol->expr &&
                      expr_uses_any(fit->trace.comparisons[i].left, fit->trace.block, 2));
    return is_count && (name_dimension(slot->name, &is_sure) == NONE || name_has(slot->name, "depth d"));
}

static bool bind_channels(Fit *fit, Slot *slot) {
    const Terms *terms = &fit->terms;
    if ((terms->channels == NONE && terms->buffers[0].channels == 1) || slot->type.is_real)
        return false;
    const bool is_named =
        name_has(slot->name, "channels channel chans chan ch nc nch nchannels comp components bpp") ||
        word_in(slot->name, "c C color colour");
    if (terms->channels != NONE && is_named && is_channel_index(fit, slot)) {
        slot_bind(slot, terms->channel->expr);
    } else if (is_named || is_channel_count(fit, slot)) {
        slot_bind(slot, terms_channels(fit, 0));
        if (terms->channels != NONE)
            terms_learn(fit, terms->channels, passed_value(slot) >= 1 ? passed_value(slot) : 3, NULL);
    }
    return slot->formula != NULL;
}

static bool is_coefficient(const Slot *slot) {
    const bool is_numbered =
        (slot->name[0] | ' ') == 'c' && slot->name[1] >= '0' && slot->name[1] <= '6' && !slot->name[2];
    return slot_is_open(slot) &&
           (is_numbered ||
            (slot->type.is_real &&
             (!is_constant(slot) ||
              name_has(slot->name, "c coef coeff weight w center centre neighbor neighbour"))));
}

static void need_value(Fit *fit, const Slot *slot, double value) {
    *PUSH(fit->arena, fit->needs, fit->need_count) =
        (Define){slot->name, arena_format(fit->arena, "%.15g", value)};
}

/* A stencil with seven coefficients gets c0 for the first, or the one so named, and c1 for the others. */
static void bind_coefficients(Fit *fit, const int params[2]) {
    Slot *centre = NULL;
    FOR_EACH_SLOT(slot, fit)
    if (is_coefficient(slot) && (!centre || name_has(slot->name, "0 center centre")))
        centre = slot;
    const Slot *neighbour = NULL;
    FOR_EACH_SLOT(slot, fit) {
        if (!is_coefficient(slot))
            continue;
        const int param = params[slot != centre];
        if (!is_constant(slot)) {
            slot_bind(slot, fit->terms.param[param]->expr);
            if (!slot->type.is_real)
                terms_learn(fit, param, slot == centre ? 2 : 3, NULL);
        } else if (slot == centre || !neighbour) {
            terms_learn(fit, param, slot->own_value, quote(fit, slot));
            neighbour = slot == centre ? neighbour : slot;
        } else if (slot->own_value != neighbour->own_value) {
            need_value(fit, slot, neighbour->own_value);
        }
    }
}

static bool is_tile(const Slot *slot) {
    return !slot->type.is_real &&
           name_has(slot->name,
                    "tile block threads thread shared smem sz coarse coarsen coarsening factor per");
}

static void bind_by_name(Fit *fit, Slot *slot) {
    const Terms *terms = &fit->terms;
    const int param = terms_param(terms, slot->argument ? slot->argument->member : slot->name);
    if (bind_channels(fit, slot))
        return;
    if (param != NONE && param != terms->radius &&
        !(is_coefficient(slot) && terms_param(terms, "c0") != NONE) &&
        terms->workload->params[param].kind <= PB_REAL)
        slot_bind(slot, terms->param[param]->expr);
    else if (is_tile(slot) && !isnan(passed_value(slot)))
        slot_bind(slot, expr_number(fit->arena, passed_value(slot)));
    else if (name_has(slot->name, "tile block") && !slot->type.is_real)
        slot_bind(slot, terms->block[0]->expr);
}

static bool bind_declared_scalars(Fit *fit) {
    const char *name;
    for (int i = 0; (name = declared_scalar_name(fit->terms.workload, i)); i++)
        FOR_EACH_SLOT(slot, fit) {
            const char *text = declared_scalar_formula(fit->terms.workload, i);
            const Expr *formula;
            if (!slot_is_open(slot) || is_constant(slot) || !names_match(slot->name, name))
                continue;
            if (strchr(text, '^') || strstr(text, "//") || (slot->type.is_real && strchr(text, '/')) ||
                !read_formulas(fit, text, &formula, 1))
                return ask(
                    fit,
                    "the formula of `%s` is not one that C reads alike. Give it as C would have it: --bind %s=FORMULA.",
                    name, slot->name);
            slot_bind(slot, formula);
        }
    return true;
}

bool bind_params(Fit *fit) {
    if (!bind_declared_scalars(fit))
        return false;
    FOR_EACH_SLOT(slot, fit) {
        const int param = terms_param(&fit->terms, slot->name);
        if (slot_is_open(slot) && !is_constant(slot))
            bind_by_name(fit, slot);
        else if (slot_is_open(slot) && fit->sweep->declaration && param != NONE &&
                 param != fit->terms.radius && fit->terms.workload->params[param].kind <= PB_REAL)
            terms_learn(fit, param, slot->own_value, quote(fit, slot));
    }
    if (fit->terms.radius != NONE)
        bind_radius(fit);
    const int coefficients[] = {terms_param(&fit->terms, "c0"), terms_param(&fit->terms, "c1")};
    if (coefficients[0] != NONE && coefficients[1] != NONE)
        bind_coefficients(fit, coefficients);
    return true;
}

/* A row of an image with three channels is three times its width. */
static void learn_channels(Fit *fit) {
    const Slot *output = slot_of_buffer(fit, fit->terms.output);
    const double before = fit->terms.param[fit->terms.channels]->value;
    fit->terms.param[fit->terms.channels]->value = 3;
    probe_reset(fit, (PbDim3){16, 16, 1});
    double least = INFINITY;
    Symbol *index;
    FOR_EACH_ACCESS(access, fit)
    for (size_t i = 0; access_slot(fit, access) && (index = probe_index(fit, i)); i++) {
        const double rows = fabs(slope(access->offset, index)) / sample_bytes(fit, output) / PROBE_SIZE;
        least = rows >= 1 && rows == floor(rows) && rows < least ? rows : least;
    }
    fit->terms.param[fit->terms.channels]->value = before;
    bool is_passed = false;
    FOR_EACH_SLOT(slot, fit)
    is_passed |= slot->formula == terms_channels(fit, 0);
    if (least <= 4 && !(is_passed && least == 3))
        terms_learn(fit, fit->terms.channels, least,
                    least == 1 && is_passed ? "its indices, which keep each channel in a plane"
                                            : "its indices");
}

static bool bind_leftover(Fit *fit, Slot *slot) {
    const bool scales =
        slot->type.is_real && (name_has(slot->name, "alpha") ||
                               (fit->terms.workload->size_count == 1 && fit->terms.buffer_count == 3));
    const Expr *formula = slot->passed ? host_formula(fit, slot->passed->expr) : NULL;
    if (scales || name_has(slot->name, "alpha beta"))
        formula =
            expr_number(fit->arena, !name_has(slot->name, "beta") || fit->terms.workload->size_count == 1);
    else if (name_has(slot->name, "batch batches nreps reps"))
        formula = expr_number(fit->arena, 1);
    else if (!formula && (name_has(slot->name, "offset") || !slot_is_used(fit, slot)))
        formula = expr_number(fit->arena, 0);
    if (slot->type.bytes == 0)
        return ask(fit, "`%s` of %s is a %s; only pointers, numbers and plain structs of them can be passed.",
                   slot->name, fit->name, slot->type.name);
    if (!formula)
        return ask(
            fit, "nothing says what `%s` of %s is. Give it a size, a parameter or a number: --bind %s=VALUE.",
            slot->name, fit->name, slot->name);
    slot_bind(slot, formula);
    return true;
}

bool bind_rest(Fit *fit) {
    FOR_EACH_SLOT(slot, fit) {
        /* A tile with a halo follows the radius, which was not known when it was bound. */
        if (slot->formula && slot->formula->is_constant && !slot->is_stated && is_tile(slot) &&
            !isnan(passed_value(slot)))
            slot_bind(slot, host_setting(fit, slot->passed->expr));
        if (slot_is_open(slot) && !is_constant(slot) && !bind_leftover(fit, slot))
            return false;
        if (slot->memory && !slot->argument && slot->buffer == NONE && !slot->holds_coefficients &&
            !slot->memory->has_initialiser)
            return ask(fit,
                       "%s uses the array `%s`, which the host would fill, and %s has nothing to put there.",
                       fit->name, slot->name, fit->terms.workload->name);
    }
    if (fit->terms.channels != NONE)
        learn_channels(fit);
    return true;
}
