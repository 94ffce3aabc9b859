/* What the file's own launch says about its kernel. */
#include "bench/source/infer/probe.h"

#include <math.h>

static bool names_a_kernel(const Unit *unit, const Token *name) {
    for (size_t i = 0; i < unit->declarations.count; i++)
        if (unit->declarations.items[i].is_kernel &&
            declaration_names(&unit->declarations.items[i], name->text))
            return true;
    return false;
}

void host_find_launches(Fit *fit) {
    /* Failing a launch by name, one through a pointer to a function may be of this kernel. */
    for (int by_pointer = 0; by_pointer < 2 && fit->launch_count == 0; by_pointer++)
        for (const HostLaunch *it = fit->host->launches; it < fit->host->launches + fit->host->launch_count;
             it++)
            if (by_pointer ? !names_a_kernel(fit->unit, it->name) &&
                                 it->argument_count == declaration_parameter_count(fit->kernel)
                           : is(it->name, fit->name) &&
                                 it->argument_count <= declaration_parameter_count(fit->kernel))
                /* One that leaves other arguments to their defaults may use it in another way. */
                if (fit->launch_count == 0 || it->argument_count == fit->launches[0]->argument_count)
                    *PUSH(fit->arena, fit->launches, fit->launch_count) = it;
}

/* How many copies lie between a variable that was passed and `symbol`, or NONE if it is no copy of it. */
static int copies_between(const Expr *passed, const Symbol *symbol) {
    for (int count = 0; passed && passed->op == OP_SYMBOL; count++, passed = passed->symbol->definition)
        if (passed->symbol == symbol)
            return count;
    return NONE;
}

static const Expr *formula_of_symbol(const Fit *fit, const Symbol *symbol) {
    const Slot *nearest = NULL;
    int least = 0;
    FOR_EACH_SLOT(slot, fit) {
        const int copies = slot->symbol->kind == SYMBOL_CONSTANT
                               ? (strcmp(slot->name, symbol->name) == 0 ? 0 : NONE)
                           : slot->passed ? copies_between(slot->passed->expr, symbol)
                                          : NONE;
        if (slot->formula && !slot->formula->is_constant && copies != NONE && (!nearest || copies < least)) {
            nearest = slot;
            least = copies;
        }
    }
    return nearest ? nearest->formula : symbol->definition ? host_formula(fit, symbol->definition) : NULL;
}

const Expr *host_formula(const Fit *fit, const Expr *expr) {
    if (expr->op == OP_NUMBER)
        return isnan(expr->number) ? NULL : expr;
    if (expr->op == OP_SYMBOL)
        return formula_of_symbol(fit, expr->symbol);
    const Expr *a = host_formula(fit, expr->a), *b = host_formula(fit, expr->b);
    if (expr->op == OP_SELECT) {
        const Expr *condition = host_formula(fit, expr->c);
        if (!condition || condition->op == OP_NUMBER)
            return condition && condition->number != 0 ? a : b;
        return a && b ? expr_select(fit->arena, condition, a, b) : NULL;
    }
    if (!a || !b)
        return NULL;
    const Expr *formula =
        expr->op >= OP_CEIL ? expr_unary(fit->arena, expr->op, a) : expr_binary(fit->arena, expr->op, a, b);
    return formula == expr_unknown ? NULL : formula;
}

const char *host_name(const Slot *slot) {
    return slot->passed && slot->passed->expr->op == OP_SYMBOL ? slot->passed->expr->symbol->name : "";
}

bool host_fills(const Fit *fit, const Slot *slot) {
    for (const Expr *it = slot->passed ? slot->passed->expr : NULL; it && it->op == OP_SYMBOL;
         it = it->symbol->definition) {
        if (strcmp(it->symbol->name, "zeros") == 0)
            return true;
        for (size_t i = 0; i < fit->host->filled_count; i++)
            if (copies_between(fit->host->filled[i], it->symbol) != NONE)
                return true;
    }
    return false;
}

const Expr *host_setting(const Fit *fit, const Expr *expr) {
    const Expr *formula = host_formula(fit, expr);
    if (formula && !expr_uses_any(formula, fit->terms.size, (size_t)fit->terms.workload->size_count) &&
        !expr_uses_any(formula, fit->terms.block, 3))
        return formula;
    return isnan(expr_value(expr)) ? expr_unknown : expr_number(fit->arena, expr_value(expr));
}

PbDim3 host_block(const Fit *fit, const HostLaunch *launch) {
    double sides[3];
    for (int axis = 0; axis < 3; axis++)
        sides[axis] = expr_value(host_setting(fit, launch->block[axis]));
    const bool is_legal =
        sides[0] >= 1 && sides[1] >= 1 && sides[2] >= 1 && sides[0] * sides[1] * sides[2] <= MAX_THREADS;
    return is_legal ? (PbDim3){(int64_t)sides[0], (int64_t)sides[1], (int64_t)sides[2]} : (PbDim3){0};
}

/* The host code is not tested, but a grid of its own that is too small is worth a word. */
void host_compare_grid(Fit *fit) {
    const Contract *contract = &fit->contract;
    const HostLaunch *launch = fit->launch_count > 0 ? fit->launches[0] : NULL;
    if (!launch || !is(launch->name, fit->name) || contract->shape.x == 0 ||
        fit->unit->reading.define_count > 0)
        return;
    probe_reset(fit, contract->shape);
    for (int trial = 0; trial < fit->terms.workload->size_count; trial++) {
        Size size = {{0}};
        for (int i = 0; i < fit->terms.workload->size_count; i++)
            size.value[i] = i == trial ? 4099 : 1031;
        size = contract_nearest_size(fit, size, contract->shape);
        for (int i = 0; i < fit->terms.workload->size_count; i++)
            fit->terms.size[i]->value = (double)size.value[i];
        for (int axis = 0; axis < 3; axis++) {
            const Expr *theirs = host_formula(fit, launch->grid[axis]);
            if (!theirs || theirs->is_constant ||
                !(floor(expr_value(theirs)) < expr_value(contract->grid[axis])) ||
                fit->terms.buffers[fit->terms.output].border_optional)
                continue;
            remark(fit,
                   "The file's own launch (line %d) has grid.%c = %s, which at some sizes is too few blocks.",
                   launch->name->line, "xyz"[axis], expr_text(fit->arena, theirs));
            return;
        }
    }
}
