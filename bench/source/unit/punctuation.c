/* Finds brackets that do not match and stray backslashes, which no missing header could explain. */
#include "bench/source/unit/unit.h"

const char *unit_punctuation_mistake(const Unit *unit) {
    static const char opening[] = "([{", closing[] = ")]}";
    const Token **open = arena_alloc(unit->arena, (unit->tokens.count + 1) * sizeof *open);
    size_t depth = 0;
    for (const Token *token = unit->tokens.items; token->kind != TOKEN_END; token++) {
        if (token->text[0] == '\\')
            return arena_format(unit->arena, "%s:%d: error: a stray '\\' stands in the code", token->file,
                                token->line);
        if (is_any(token, "( [ {"))
            open[depth++] = token;
        if (!is_any(token, ") ] }"))
            continue;
        if (depth == 0)
            return arena_format(unit->arena, "%s:%d: error: this '%s' closes nothing", token->file,
                                token->line, token->text);
        const Token *last = open[--depth];
        if (closing[strchr(opening, last->text[0]) - opening] != token->text[0])
            return arena_format(unit->arena, "%s:%d: error: the '%s' of line %d is closed by a '%s'",
                                token->file, token->line, last->text, last->line, token->text);
    }
    return depth == 0 ? NULL
                      : arena_format(unit->arena, "%s:%d: error: this '%s' is never closed",
                                     open[depth - 1]->file, open[depth - 1]->line, open[depth - 1]->text);
}
