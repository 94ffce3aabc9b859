#include "bench/source/host/calls.h"

enum { MAX_CALL_DEPTH = 4 };

bool is_host_function(const Declaration *it) {
    return it->kind == DECLARES_FUNCTION && !it->is_kernel && !it->is_device && it->name_count == 1 &&
           !span_is_empty(it->body);
}

const Declaration *host_function_named(const Unit *unit, const char *name) {
    for (size_t i = 0; i < unit->declarations.count; i++)
        if (is_host_function(&unit->declarations.items[i]) &&
            declaration_names(&unit->declarations.items[i], name))
            return &unit->declarations.items[i];
    return NULL;
}

static size_t first_named(const NameIndex *index, const char *name) {
    size_t low = 0;
    for (size_t high = index->count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (strcmp(index->items[middle].name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void reach(const Unit *unit, const Declaration *from, bool *reached) {
    const NameIndex *index = &unit->by_name;
    for (const Token *token = from->all.begin; token < from->all.end; token++)
        for (size_t i = first_named(index, token->text); i < index->count && is(token, index->items[i].name);
             i++) {
            const size_t found = index->items[i].declaration;
            if (reached[found])
                continue;
            reached[found] = true;
            reach(unit, &unit->declarations.items[found], reached);
        }
}

bool *declarations_reached(const Unit *unit, const Declaration *function) {
    bool *reached = arena_alloc(unit->arena, unit->declarations.count);
    reach(unit, function, reached);
    return reached;
}

Span argument_at(const Token *first, int position) {
    for (; position > 0 && is(skip_until(first, ","), ","); position--)
        first = skip_until(first, ",") + 1;
    return (Span){first, position > 0 ? first : skip_until(first, ",")};
}

static bool is_host_side_of_copy(const Token *call, const char *parameter) {
    const Span arguments = {call + 2, skip_group(call + 1)};
    const bool has_pitch = text_starts_with(call->text, "cudaMemcpy2D");
    const bool uploads = span_find(arguments, "cudaMemcpyHostToDevice") ||
                         (strstr(call->text, "ToSymbol") &&
                          !span_find(arguments, "cudaMemcpyDeviceToDevice cudaMemcpyDefault"));
    if (uploads)
        return span_find(argument_at(arguments.begin, has_pitch ? 2 : 1), parameter) != NULL;
    return span_find(arguments, "cudaMemcpyDeviceToHost") &&
           span_find(argument_at(arguments.begin, 0), parameter);
}

const char *parameter_name_at(const Declaration *function, int position) {
    const Span parameter = argument_at(function->parameters.begin, position);
    const char *name = "";
    for (const Token *token = parameter.begin; token < parameter.end && !is_any(token, "[ ="); token++)
        name = token->kind == TOKEN_WORD ? token->text : name;
    return name;
}

typedef bool PointerTest(const Unit *unit, const Declaration *function, const char *parameter, int depth);

/* Whether `call` hands the pointer to a host function of the file, where it passes the test. */
static bool holds_in_callee(const Unit *unit, const Token *call, const char *pointer, int depth,
                            PointerTest *test) {
    const Declaration *callee =
        depth < MAX_CALL_DEPTH && is(call + 1, "(") ? host_function_named(unit, call->text) : NULL;
    for (int i = 0; callee && !span_is_empty(argument_at(call + 2, i)); i++)
        if (is(argument_at(call + 2, i).end - 1, pointer) &&
            test(unit, callee, parameter_name_at(callee, i), depth + 1))
            return true;
    return false;
}

bool is_copied_by_host(const Declaration *function, const char *parameter) {
    for (const Token *token = function->body.begin; token < function->body.end; token++)
        if (text_starts_with(token->text, "cudaMemcpy") && is(token + 1, "(") &&
            is_host_side_of_copy(token, parameter))
            return true;
    return false;
}

static bool is_used_on_host(const Unit *unit, const Declaration *function, const char *parameter, int depth) {
    for (const Token *token = function->body.begin + 1; token < function->body.end; token++) {
        /* The host uses the pointer in `out[0] = sum` and `*out = sum`, but not in `&in[offset]`. */
        if (is(token, parameter) && !is_any(token - 1, "& . ->") &&
            (is(token + 1, "[") || (is(token - 1, "*") && is_any(token - 2, "; { } = )"))))
            return true;
        if (token->kind != TOKEN_WORD || !is(token + 1, "("))
            continue;
        if (is_any(token, "memcpy memset") && span_find((Span){token, skip_group(token + 1)}, parameter))
            return true;
        if (holds_in_callee(unit, token, parameter, depth, is_used_on_host))
            return true;
    }
    return is_copied_by_host(function, parameter);
}

bool points_to_host(const Unit *unit, const Declaration *function, const char *parameter) {
    return is_used_on_host(unit, function, parameter, 0);
}

static bool is_launched_on(const Unit *unit, const Declaration *function, const char *parameter, int depth) {
    for (const Token *token = function->body.begin + 2; token < function->body.end; token++)
        if ((is(token, "(") && is(token - 1, ">") && is(token - 2, ">") &&
             span_find((Span){token, skip_group(token)}, parameter)) ||
            holds_in_callee(unit, token, parameter, depth, is_launched_on))
            return true;
    return false;
}

bool is_given_to_kernel(const Unit *unit, const Declaration *function, const char *parameter) {
    return is_launched_on(unit, function, parameter, 0);
}

static bool is_filled(const Unit *unit, const Declaration *function, const char *parameter, int depth) {
    for (const Token *token = function->body.begin + 1;
         token < function->body.end && !text_starts_with(token->text, "cudaMemcpy") &&
         !(is(token, "<<") && is(token + 1, "<"));
         token++) {
        /* `in[i] = i % 256` makes data, whereas `in[i] = 2 * in[i]` changes the caller's. */
        if (is(token, parameter) && is(token + 1, "[") && is(skip_group(token + 1), "=") &&
            !span_find((Span){token + 1, skip_until(token, ";")}, parameter))
            return true;
        if (holds_in_callee(unit, token, parameter, depth, is_filled))
            return true;
    }
    return false;
}

bool fills_before_use(const Unit *unit, const Declaration *function, const char *parameter) {
    return is_filled(unit, function, parameter, 0);
}

bool assigns_elements(const Declaration *function, const char *parameter) {
    for (const Token *token = function->body.begin; token < function->body.end; token++)
        if (is(token, parameter) && is(token + 1, "[") && is_any(skip_group(token + 1), "= +="))
            return true;
    return false;
}

Span parameter_at(const Declaration *function, int position) {
    return argument_at(function->parameters.begin, position);
}

bool takes_pointers(const Declaration *function) {
    return span_find(function->parameters, "* [ & vector") != NULL;
}

bool takes_struct_of_pointers(const Unit *unit, const Declaration *function) {
    const Declarations *all = &unit->declarations;
    for (const Declaration *it = all->items; it < all->items + all->count; it++)
        for (size_t i = 0; it->kind == DECLARES_TYPE && i < it->name_count; i++)
            if (span_find(function->parameters, it->names[i]->text) && span_find(it->body, "*"))
                return true;
    return false;
}

static const Token *past_qualifiers(const Token *token) {
    while (is_any(token, "const __restrict__"))
        token++;
    return token;
}

bool have_same_parameters(const Declaration *a, const Declaration *b) {
    const Token *first = past_qualifiers(a->parameters.begin), *second = past_qualifiers(b->parameters.begin);
    while (first < a->parameters.end && second < b->parameters.end && is(first, second->text))
        first = past_qualifiers(first + 1), second = past_qualifiers(second + 1);
    return first == a->parameters.end && second == b->parameters.end;
}
