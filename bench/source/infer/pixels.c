/* The radius of a patch, and the channels of a pixel. */
#include "bench/source/infer/params.h"

enum { MOST_TAPS = 1024 };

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
    fit->trace.block[0]->value = fit->trace.block[1]->value = PROBE_SIZE / 256.0; /* far from any edge */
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
void bind_radius(Fit *fit) {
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

bool bind_channels(Fit *fit, Slot *slot) {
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

/* Where no index moves by a row, as in a flat patch that is written out: the nearest other row that is read.
 */
static double least_distance_in_rows(const Fit *fit, const Slot *output) {
    double written = NAN, least = INFINITY;
    FOR_EACH_ACCESS(access, fit)
    if (access_slot(fit, access) == output)
        written = expr_value(access->offset) / sample_bytes(fit, output);
    FOR_EACH_ACCESS(access, fit) {
        const Slot *slot = access_slot(fit, access);
        const double rows =
            slot ? round(fabs(expr_value(access->offset) / sample_bytes(fit, slot) - written) / PROBE_SIZE)
                 : 0;
        least = rows >= 1 && rows < least ? rows : least;
    }
    return least;
}

/* A row of an image with three channels is three times its width. */
void learn_channels(Fit *fit) {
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
    least = isinf(least) ? least_distance_in_rows(fit, output) : least;
    fit->terms.param[fit->terms.channels]->value = before;
    bool is_passed = false;
    FOR_EACH_SLOT(slot, fit)
    is_passed |= slot->formula == terms_channels(fit, 0);
    if (least <= 4 && !(is_passed && least == 3))
        terms_learn(fit, fit->terms.channels, least,
                    least == 1 && is_passed ? "its indices, which keep each channel in a plane"
                                            : "its indices");
}
