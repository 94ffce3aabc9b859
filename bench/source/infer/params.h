/* What params.c, pixels.c and layout.c share. */
#ifndef INFER_PARAMS_H
#define INFER_PARAMS_H

#include "bench/source/infer/probe.h"

#include <math.h>

static const PbDim3 usual_block = {16, 16, 1};

static inline bool is_constant(const Slot *slot) {
    return slot->symbol->kind == SYMBOL_CONSTANT;
}

static inline double passed_value(const Slot *slot) {
    return slot->passed ? expr_value(slot->passed->expr) : NAN;
}

static inline const char *quote(const Fit *fit, const Slot *slot) {
    return arena_format(fit->arena, "`%s`", slot->name);
}

void bind_radius(Fit *fit);
/* False if the slot is neither the number of channels nor one of them. */
bool bind_channels(Fit *fit, Slot *slot);
/* Both need the sizes bound. */
void learn_channels(Fit *fit);
bool bind_wider_pixels(Fit *fit);

#endif
