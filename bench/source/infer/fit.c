#include "bench/source/infer/steps.h"

#include <math.h>
#include <stdlib.h>

static const char *format_in(Arena *arena, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));

static const char *format_in(Arena *arena, const char *format, va_list arguments) {
    char *text = text_vformat(format, arguments);
    const char *kept = arena_copy(arena, text, strlen(text));
    free(text);
    return kept;
}

void set_question(Fit *fit, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fit->question = format_in(fit->arena, format, arguments);
    va_end(arguments);
}

void remark(Fit *fit, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    *PUSH(fit->arena, fit->remarks, fit->remark_count) = format_in(fit->arena, format, arguments);
    va_end(arguments);
}

void slot_bind(Slot *slot, const Expr *formula) {
    slot->formula = slot->symbol->definition = formula;
    slot->symbol->value = NAN;
}

bool slot_is_open(const Slot *slot) {
    return !slot->memory && !slot->formula;
}

Slot *slot_of_buffer(const Fit *fit, int buffer) {
    FOR_EACH_SLOT(slot, fit)
    if (slot->buffer == buffer)
        return slot;
    return NULL;
}

bool slot_is_used(const Fit *fit, const Slot *slot) {
    FOR_EACH_ACCESS(access, fit)
    if (access->memory == slot->memory)
        return true;
    const char *word = slot->argument ? slot->argument->member : slot->name;
    return !slot->argument || slot->argument->owner ? !slot->memory || !slot->argument
                                                    : span_find(fit->kernel->body, word) != NULL;
}

bool read_formulas(Fit *fit, const char *text, const Expr **formulas, int most) {
    const Terms *terms = &fit->terms;
    const char *culprit;
    if (trace_formulas(fit->unit, text, terms->names, terms->name_count, formulas, most, &culprit) > 0)
        return true;
    Text names = {0};
    for (size_t i = 0; i < terms->name_count; i++)
        if (!terms->names[i]->definition && (terms->names[i] != terms->channel || terms->channels != NONE))
            text_add(&names, "%s, ", terms->names[i]->name);
    return ask(
        fit,
        "the formula \"%s\" makes no sense at `%s`. It may use %sthe file's constants, ceil, min and max.",
        text, culprit, arena_take(fit->arena, &names));
}

Slot *add_slot(Fit *fit, Symbol *symbol, Type type) {
    Slot *slot = &fit->slots[fit->slot_count++];
    *slot = (Slot){.name = symbol->name,
                   .symbol = symbol,
                   .type = type,
                   .own_value = expr_value(symbol->expr),
                   .buffer = NONE,
                   .starts_as = NONE};
    return slot;
}

static void add_slots(Fit *fit) {
    const Trace *trace = &fit->trace;
    const HostLaunch *launch = fit->launch_count > 0 ? fit->launches[0] : NULL;
    fit->slots = arena_alloc(
        fit->arena,
        (trace->argument_count + trace->global_count + trace->constant_count + SPARE_SLOTS) * sizeof(Slot));
    for (const Argument *it = trace->arguments; it < trace->arguments + trace->argument_count; it++) {
        Slot *slot = add_slot(fit, it->symbol, it->type);
        slot->argument = it;
        slot->is_by_pointer = it->memory && it->memory->number;
        if (slot->is_by_pointer) {
            slot->type.pointers = 0;
            continue;
        }
        slot->memory = it->memory;
        const Value *passed = launch && (size_t)it->position < launch->argument_count
                                  ? &launch->arguments[it->position]
                                  : it->fallback;
        if (passed && it->owner)
            passed = passed->members && (size_t)it->member_index < passed->type.record->member_count
                         ? &passed->members[it->member_index]
                         : NULL;
        slot->passed = passed && passed->expr ? passed : NULL;
    }
    for (size_t i = 0; i < trace->global_count; i++) {
        const Memory *global = trace->globals[i];
        if (!global->has_initialiser || !global->type.is_const)
            add_slot(fit, global->symbol, global->type)->memory = global->rank > 0 ? global : NULL;
    }
    for (size_t i = 0; i < trace->constant_count; i++)
        add_slot(fit, trace->constants[i],
                 (Type){.name = "int", .bytes = 4, .is_real = trace->constants[i]->expr->is_real});
}

static bool bind_stated(Fit *fit, Slot *slot, const char *what) {
    slot->is_stated = true;
    const Expr *formula;
    if (!slot->memory) {
        if (!read_formulas(fit, what, &formula, 1))
            return false;
        slot_bind(slot, formula);
        return true;
    }
    Text names = {0};
    for (int b = 0; b < fit->terms.buffer_count; b++) {
        text_add(&names, "%s, ", fit->terms.buffers[b].name);
        slot->buffer = names_match(fit->terms.buffers[b].name, what) ? b : slot->buffer;
    }
    const char *choices = arena_take(fit->arena, &names);
    return slot->buffer != NONE || names_match(what, "null") ||
           ask(fit, "`%s` is a pointer, and so is bound to one of %sor null; not to \"%s\".", slot->name,
               choices, what);
}

static bool bind_all_stated(Fit *fit) {
    for (const Define *bind = fit->request->binds; bind < fit->request->binds + fit->request->bind_count;
         bind++) {
        Slot *found = NULL;
        FOR_EACH_SLOT(slot, fit)
        found = !found && strcmp(slot->name, bind->name) == 0 ? slot : found;
        if (!found)
            return ask(fit, "--bind names `%s`, but %s has no such argument.", bind->name, fit->name);
        if (!bind_stated(fit, found, bind->value))
            return false;
    }
    return true;
}

static bool fit_with_guess(Fit *fit, int guess) {
    if (fit->unit->assumed_define)
        remark(fit, "It lies under #ifdef %s, which was taken as defined.", fit->unit->assumed_define);
    if (!find_template_arguments(fit, guess))
        return false;
    fit->trace = trace_kernel(fit->unit, fit->kernel, fit->template_arguments, fit->template_count, 0);
    const uint64_t numbers = find_sizes_by_pointer(fit);
    if (numbers != 0)
        fit->trace =
            trace_kernel(fit->unit, fit->kernel, fit->template_arguments, fit->template_count, numbers);
    terms_init(fit);
    add_slots(fit);
    return bind_all_stated(fit) && bind_buffers(fit) && bind_params(fit) && bind_sizes(fit) &&
           bind_rest(fit) && find_contract(fit);
}

bool fit_kernel(Fit *fit) {
    fit->name = fit->kernel->names[0]->text;
    host_find_launches(fit);
    const Fit blank = *fit;
    if (!fit_with_guess(fit, 0))
        return false;
    for (int guess = 1;
         fit->has_guesses && fit->contract.quality < BLOCK_IS_SOUND && guess < TEMPLATE_GUESSES; guess++) {
        Fit other = blank;
        if (fit_with_guess(&other, guess) && other.contract.quality > fit->contract.quality)
            *fit = other;
    }
    return true;
}
