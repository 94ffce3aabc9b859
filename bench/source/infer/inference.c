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

void set_question(Inference *inferred, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    inferred->question = format_in(inferred->arena, format, arguments);
    va_end(arguments);
}

void remark(Inference *inferred, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    *PUSH(inferred->arena, inferred->remarks, inferred->remark_count) =
        format_in(inferred->arena, format, arguments);
    va_end(arguments);
}

void doubt(Inference *inferred, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    inferred->doubt = inferred->doubt ? inferred->doubt : format_in(inferred->arena, format, arguments);
    va_end(arguments);
}

bool kernel_has_unusual_layout(const Inference *inferred) {
    bool is_unusual = inferred->is_column_major || inferred->need_count > 0;
    FOR_EACH_OPERAND(operand, inferred)
    is_unusual |= operand->pixel_bytes > 0 || operand->plane > 0 || text_equal(operand->retyped, "uchar3");
    return is_unusual;
}

void operand_bind(Operand *operand, const Expr *formula) {
    operand->formula = operand->symbol->definition = formula;
    operand->symbol->value = NAN;
}

bool operand_is_open(const Operand *operand) {
    return !operand->memory && !operand->formula;
}

Operand *operand_of_buffer(const Inference *inferred, int buffer) {
    FOR_EACH_OPERAND(operand, inferred)
    if (operand->buffer == buffer)
        return operand;
    return NULL;
}

/* Whether the kernel may read a struct's member, either as `shape.x` or by passing on the whole struct. */
static bool member_may_be_read(Span body, const Argument *member) {
    for (const Token *token = body.begin; token < body.end; token++)
        if (is(token, member->owner) &&
            (!is(token + 1, ".") || is(token + 2, member->member) || is(after(token + 2), "(")))
            return true;
    return false;
}

bool operand_is_used(const Inference *inferred, const Operand *operand) {
    FOR_EACH_ACCESS(access, inferred)
    if (access->memory == operand->memory)
        return true;
    if (operand->argument && operand->argument->owner && !operand->memory)
        return member_may_be_read(inferred->kernel->body, operand->argument);
    const char *word = operand->argument ? operand->argument->member : operand->name;
    return !operand->argument || operand->argument->owner ? !operand->memory || !operand->argument
                                                          : span_find(inferred->kernel->body, word) != NULL;
}

bool read_formulas(Inference *inferred, const char *text, const Expr **formulas, int most) {
    const WorkloadSymbols *symbols = &inferred->symbols;
    const char *culprit;
    if (trace_formulas(inferred->unit, text, symbols->names, symbols->name_count, formulas, most, &culprit) >
        0)
        return true;
    Text names = {0};
    for (size_t i = 0; i < symbols->name_count; i++)
        if (!symbols->names[i]->definition &&
            (symbols->names[i] != symbols->channel || symbols->channels != NONE))
            text_add(&names, "%s, ", symbols->names[i]->name);
    return ask(
        inferred,
        "the formula \"%s\" makes no sense at `%s`. It may use %sthe file's constants, ceil, min and max.",
        text, culprit, arena_take(inferred->arena, &names));
}

Operand *add_operand(Inference *inferred, Symbol *symbol, Type type) {
    Operand *operand = &inferred->operands[inferred->operand_count++];
    *operand = (Operand){.name = symbol->name,
                         .symbol = symbol,
                         .type = type,
                         .own_value = expr_value(symbol->expr),
                         .buffer = NONE,
                         .starts_as = NONE};
    return operand;
}

static void add_operands(Inference *inferred) {
    const Trace *trace = &inferred->trace;
    const HostLaunch *launch = inferred->launch_count > 0 ? inferred->launches[0] : NULL;
    inferred->operands = arena_alloc(inferred->arena, (trace->argument_count + trace->global_count +
                                                       trace->constant_count + SPARE_OPERANDS) *
                                                          sizeof(Operand));
    for (const Argument *it = trace->arguments; it < trace->arguments + trace->argument_count; it++) {
        Operand *operand = add_operand(inferred, it->symbol, it->type);
        operand->argument = it;
        operand->is_by_pointer = it->memory && it->memory->number;
        if (operand->is_by_pointer) {
            operand->type.pointers = 0;
            continue;
        }
        operand->memory = it->memory;
        const Value *passed = launch && (size_t)it->position < launch->argument_count
                                  ? &launch->arguments[it->position]
                                  : it->fallback;
        if (passed && it->owner)
            passed = passed->members && (size_t)it->member_index < passed->type.record->member_count
                         ? &passed->members[it->member_index]
                         : NULL;
        operand->passed = passed && passed->expr ? passed : NULL;
    }
    for (size_t i = 0; i < trace->global_count; i++) {
        const Memory *global = trace->globals[i];
        if (!global->has_initialiser || !global->type.is_const)
            add_operand(inferred, global->symbol, global->type)->memory = global->rank > 0 ? global : NULL;
    }
    for (size_t i = 0; i < trace->constant_count; i++)
        add_operand(inferred, trace->constants[i],
                    (Type){.name = "int", .bytes = 4, .is_real = trace->constants[i]->expr->is_real});
}

static bool bind_stated(Inference *inferred, Operand *operand, const char *what) {
    operand->is_stated = true;
    const Expr *formula;
    if (!operand->memory) {
        if (!read_formulas(inferred, what, &formula, 1))
            return false;
        operand_bind(operand, formula);
        return true;
    }
    Text names = {0};
    for (int b = 0; b < inferred->symbols.buffer_count; b++) {
        text_add(&names, "%s, ", inferred->symbols.buffers[b].name);
        operand->buffer = names_match(inferred->symbols.buffers[b].name, what) ? b : operand->buffer;
    }
    const char *choices = arena_take(inferred->arena, &names);
    return operand->buffer != NONE || names_match(what, "null") ||
           ask(inferred, "`%s` is a pointer, and so is bound to one of %sor null; not to \"%s\".",
               operand->name, choices, what);
}

static bool bind_all_stated(Inference *inferred) {
    for (const Define *bind = inferred->request->binds;
         bind < inferred->request->binds + inferred->request->bind_count; bind++) {
        Operand *found = NULL;
        FOR_EACH_OPERAND(operand, inferred)
        found = !found && strcmp(operand->name, bind->name) == 0 ? operand : found;
        if (!found)
            return ask(inferred, "--bind names `%s`, but %s has no such argument.", bind->name,
                       inferred->name);
        if (!bind_stated(inferred, found, bind->value))
            return false;
    }
    return true;
}

static bool infer_with_guess(Inference *inferred, int guess) {
    if (!find_template_arguments(inferred, guess))
        return false;
    inferred->trace = trace_kernel(inferred->unit, inferred->kernel, inferred->template_arguments,
                                   inferred->template_count, 0);
    const uint64_t numbers = find_sizes_by_pointer(inferred);
    if (numbers != 0)
        inferred->trace = trace_kernel(inferred->unit, inferred->kernel, inferred->template_arguments,
                                       inferred->template_count, numbers);
    symbols_init(inferred);
    add_operands(inferred);
    return bind_all_stated(inferred) && bind_buffers(inferred) && bind_params(inferred) &&
           bind_sizes(inferred) && bind_rest(inferred) && find_launch_rules(inferred);
}

bool infer_kernel(Inference *inferred) {
    inferred->name = inferred->kernel->names[0]->text;
    host_find_launches(inferred);
    const Inference blank = *inferred;
    if (!infer_with_guess(inferred, 0))
        return false;
    for (int guess = 1;
         inferred->has_guesses && inferred->rules.quality < BLOCK_IS_SOUND && guess < TEMPLATE_GUESSES;
         guess++) {
        Inference other = blank;
        if (infer_with_guess(&other, guess) && other.rules.quality > inferred->rules.quality)
            *inferred = other;
    }
    return true;
}
