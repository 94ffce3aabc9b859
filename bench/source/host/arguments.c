#include "bench/source/host/arguments.h"

#include "bench/source/host/calls.h"
#include "bench/source/infer/steps.h"

/* Returns the variable of `main` that is assigned the argument, or NULL. */
static const Token *variable_of(const Unit *unit, int position) {
    const Declaration *main = host_function_named(unit, "main");
    const char *vector = parameter_name_at(main, 1), *index = arena_format(unit->arena, "%d", position + 1);
    for (const Token *token = main->body.begin + 1; *vector && token < main->body.end; token++) {
        if (!is(token, "=") || token[-1].kind != TOKEN_WORD)
            continue;
        const Token *use = span_find((Span){token, skip_until(token, ", ;")}, vector);
        if (use && is(use + 1, "[") && is(use + 2, index))
            return token - 1;
    }
    return NULL;
}

ArgumentRole argument_role(const Unit *unit, const PbForms *forms, int position) {
    const Token *variable = variable_of(unit, position);
    const char *name = variable ? variable->text : NULL;
    if (!name || name_has(name, "file filename path name blocks grid"))
        return ROLE_UNKNOWN;
    if (name_has(name, "density sparsity prob probability fraction") &&
        span_find((Span){variable, skip_until(variable, ", ;")}, "atof stof stod strtof strtod"))
        return ROLE_SHARE;
    if (name_has(name, "method algorithm algo version variant strategy choice option mode") ||
        (name_has(name, "kernel") && (!forms->has_filter || name_has(name, "id num type"))))
        return ROLE_METHOD;
    if (forms->step_loop && name_has(name, "source src start root"))
        return ROLE_SOURCE;
    if (forms->has_filter && name_has(name, "r radius mask filter kernel"))
        return ROLE_FILTER;
    if (name_has(name, "tpb blocksize") || (name_has(name, "block") && name_has(name, "threads size dim")))
        return ROLE_BLOCK;
    /* A stencil's steps in time are more than a benchmark's repeats. */
    return forms->needs_its_launch && name_has(name, "repeat repeats reps runs trials iterations iters")
               ? ROLE_REPEATS
               : ROLE_UNKNOWN;
}

bool argument_is_read(const Unit *unit, int position) {
    return variable_of(unit, position) != NULL;
}

bool argument_is_tested_for(const Unit *unit, int position, int value) {
    const Token *variable = variable_of(unit, position);
    const char *number = arena_format(unit->arena, "%d", value);
    const Span all = tokens_span(unit->tokens);
    for (const Token *token = all.begin; variable && token + 3 < all.end; token++) {
        if (!is(token, variable->text))
            continue;
        if (is(token + 1, "==") && is(token + 2, number))
            return true;
        const bool is_switched = is(token - 1, "(") && is(token - 2, "switch") && is(token + 2, "{");
        for (const Token *label = token + 2, *end = is_switched ? skip_group(label) : label; label < end;
             label++)
            if (is(label, "case") && is(label + 1, number))
                return true;
    }
    return false;
}
