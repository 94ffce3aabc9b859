/* Finds what a file declares and uses, but does not define. */
#include "bench/source/unit/unit.h"

bool declaration_is_definition(const Declaration *it) {
    if (it->kind == DECLARES_VARIABLE)
        return !span_find(it->head, "extern") || span_find(it->all, "= __shared__");
    return it->kind == DECLARES_FUNCTION &&
           (!span_is_empty(it->body) || is_any(it->all.end - 2, "default delete"));
}

static size_t arity(const Declaration *function) {
    const Span all = function->parameters;
    return all.end == all.begin + 1 && is(all.begin, "void") ? 0 : declaration_parameter_count(function);
}

const Declaration *unit_definition_of(const Unit *unit, const Declaration *declared) {
    const Declarations *all = &unit->declarations;
    for (const Declaration *it = all->items; it < all->items + all->count; it++)
        if (it->kind == declared->kind && declaration_names(it, declared->names[0]->text) &&
            declaration_is_definition(it) && (it->kind == DECLARES_VARIABLE || arity(it) == arity(declared)))
            return it;
    return NULL;
}

static bool lacks_definition(const Unit *unit, const Declaration *it) {
    return (it->kind == DECLARES_FUNCTION || it->kind == DECLARES_VARIABLE) && it->name_count > 0 &&
           !declaration_is_definition(it) && !unit_definition_of(unit, it);
}

static bool lacks_a_method(const Unit *unit, const Declaration *type) {
    if (type->kind != DECLARES_TYPE || type->body.end - type->body.begin < 2 || type->name_count == 0)
        return false;
    const Declarations members =
        declarations_split(unit->arena, (Span){type->body.begin + 1, type->body.end - 1});
    for (const Declaration *it = members.items; it < members.items + members.count; it++)
        if (it->kind == DECLARES_FUNCTION && !is(it->all.end - 2, "0") && lacks_definition(unit, it))
            return true;
    return false;
}

static bool is_used(const Unit *unit, const Token *name) {
    const Declarations *all = &unit->declarations;
    for (const Declaration *it = all->items; it < all->items + all->count; it++)
        if (declaration_is_definition(it) && span_find(it->all, name->text))
            return true;
    return is(name, "operator");
}

Declarations unit_undefined(const Unit *unit, Joins joins) {
    const Declarations *all = &unit->declarations;
    Declarations found = {0};
    for (const Declaration *it = all->items; it < all->items + all->count; it++)
        if ((joins != JOINS_DEVICE_FUNCTIONS || (it->kind == DECLARES_FUNCTION && it->is_device)) &&
            (lacks_definition(unit, it) || lacks_a_method(unit, it)) && is_used(unit, it->names[0]))
            *PUSH(unit->arena, found.items, found.count) = *it;
    return found;
}
