/* Applies --define to a name that is a constant and not a macro. */
#include "bench/source/unit/unit.h"

/* Returns the first token of the statement that holds `token`. An enumeration's braces begin no statement. */
static const Token *statement_start(Span all, const Token *token) {
    const Token *start = token;
    while (start > all.begin && !is_any(start - 1, "; }"))
        start--;
    for (const Token *it = start; it < token; it++)
        if (is(it, "{") && !span_find((Span){start, it}, "enum"))
            start = it + 1;
    return start;
}

/* Whether `name` is being declared with a value. */
static bool is_initialised(Span all, const Token *name) {
    const Token *start = statement_start(all, name);
    if (name == start || !is_any(name + 1, "= {"))
        return false;
    const Span before = {start, name};
    if (is(start, "template") || is(start, "for"))
        return false;
    if (is_any(name - 1, ", {"))
        return span_find(before, "const constexpr enum") && !span_find(before, "(");
    return name[-1].kind == TOKEN_WORD && !is_any(name - 1, "else do struct class enum namespace using");
}

/* Whether `name` gets its value from a statement of its own, as in `int n; n = 1024;`, and nowhere else. */
static bool is_assigned_once(Span all, const Token *name) {
    int count = 0;
    for (const Token *token = all.begin; token < all.end; token++)
        count += is(token, name->text) && (is_any(token + 1, "= += -= *= /= <<= ++ --") ||
                                           (token > all.begin && is_any(token - 1, "& ++ -- >>")));
    return count == 1 && name > all.begin && is_any(name - 1, "; { }") && is(name + 1, "=");
}

bool constant_gets_value_at(Span all, const Token *name) {
    return is_initialised(all, name) || is_assigned_once(all, name);
}

bool constants_redefine(Arena *arena, Tokens *tokens, Define define) {
    const Tokens value = tokens_from_text(arena, define.value, "");
    Tokens result = {0};
    bool found = false;
    for (const Token *token = tokens->items; token->kind != TOKEN_END;) {
        *PUSH(arena, result.items, result.count) = *token;
        if (!is(token, define.name) || !constant_gets_value_at(tokens_span(*tokens), token)) {
            token++;
            continue;
        }
        Token added = {
            .text = "=", .kind = TOKEN_MARK, .file = token->file, .line = token->line, .spaced = true};
        *PUSH(arena, result.items, result.count) = added;
        for (size_t i = 0; i < value.count; i++) {
            added.text = value.items[i].text;
            added.kind = value.items[i].kind;
            added.spaced = value.items[i].spaced;
            *PUSH(arena, result.items, result.count) = added;
        }
        token = skip_until(token + 1, ", ;");
        found = true;
    }
    tokens_finish(arena, &result);
    *tokens = result;
    return found;
}
