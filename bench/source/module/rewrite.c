/* Changes the types in our copy of a kernel to those of the workload's buffers, and the values of its
 * constants. */
#include "bench/source/module/copy.h"

#include <inttypes.h>

static const char **replacement_of(const Copy *copy, const Token *token) {
    return &copy->replacement[token - copy->unit->tokens.items];
}

static void replace(Copy *copy, Span span, const char *text) {
    for (const Token *token = span.begin; token < span.end; token++)
        *replacement_of(copy, token) = token == span.begin ? text : "";
}

static const Operand *retyped_operand(const Inference *inferred, const Symbol *symbol) {
    for (const Operand *operand = inferred->operands; operand < inferred->operands + inferred->operand_count;
         operand++)
        if (operand->retyped && (!symbol || operand->symbol == symbol))
            return operand;
    return NULL;
}

/* Returns a declaration's new type, or NULL if it keeps its own. When a buffer's type changes, so does a
 * pointer into it, `int *row = a + i * n`, and an integer that holds its data, `int sum = a[i]`. */
static const char *new_type(const Inference *inferred, const Site *site) {
    const Operand *operand = retyped_operand(inferred, site->target);
    if (!operand || (!site->target && !site->holds_data))
        return NULL;
    const Type lane = operand->type.record ? operand->type.record->members[0].type : operand->type;
    const bool is_floated = text_starts_with(operand->retyped, "float") && !lane.is_real;
    if (site->type.record && text_starts_with(operand->retyped, "float") &&
        text_starts_with(site->type.name, lane.name))
        return arena_format(inferred->arena, "float%zu", site->type.record->member_count);
    if (text_equal(site->type.name, operand->type.name) &&
        (site->target || is_floated || text_equal(operand->retyped, "uchar3") ||
         (site->type.pointers == 0 && lane.bytes == 8 && !text_equal(operand->retyped, "uint8_t"))))
        return site->type.pointers > 0 ? arena_format(inferred->arena, "%s *", operand->retyped)
                                       : operand->retyped;
    return is_floated && !site->target && !site->type.is_real && !site->type.record && site->type.bytes > 1
               ? "float"
               : NULL;
}

/* Splits a declaration so that one variable can change its type: `int i, sum;` becomes `int i; float
 * sum;`. */
static void split_declaration(Copy *copy, const Site *site, const char *type) {
    Arena *arena = copy->inferred->arena;
    *replacement_of(copy, site->comma) =
        arena_format(arena, "; %s %s %s ", span_text(arena, (Span){site->specifiers.begin, site->base.begin}),
                     type ? type : span_text(arena, site->base),
                     span_text(arena, (Span){site->base.end, site->specifiers.end}));
}

static bool lies_in_unit(const Unit *unit, const Token *token) {
    return (uintptr_t)token >= (uintptr_t)unit->tokens.items &&
           (uintptr_t)token < (uintptr_t)(unit->tokens.items + unit->tokens.count);
}

static bool is_read_as_vectors(const Inference *inferred, int lane_bytes) {
    for (const Access *it = inferred->trace.accesses;
         it < inferred->trace.accesses + inferred->trace.access_count; it++)
        if (retyped_operand(inferred, it->memory->symbol) && it->bytes > lane_bytes)
            return true;
    return false;
}

/* Casts and constructors are not declarations, so float4 and its like are changed wherever they stand. */
static void retype_vectors(Copy *copy, const Operand *operand) {
    const Inference *inferred = copy->inferred;
    const Type lane = operand->type.record ? operand->type.record->members[0].type : operand->type;
    const char *new_lane = text_starts_with(operand->retyped, "float") ? "float"
                           : text_equal(operand->retyped, "uint8_t")   ? "uchar"
                                                                       : NULL;
    const bool has_vectors = new_lane && is_read_as_vectors(inferred, lane.bytes);
    for (const Token *token = inferred->unit->tokens.items; token->kind != TOKEN_END; token++) {
        const char *word = token->text + (text_starts_with(token->text, "make_") ? strlen("make_") : 0);
        if (has_vectors && text_starts_with(word, lane.name) && word_in(word + strlen(lane.name), "2 3 4"))
            *replacement_of(copy, token) =
                arena_format(inferred->arena, "%.*s%s%s", (int)(word - token->text), token->text, new_lane,
                             word + strlen(lane.name));
        else if (is(token, "double") && is(token, lane.name) && text_equal(new_lane, "float"))
            *replacement_of(copy, token) = "float";
        else if (text_equal(operand->retyped, "uchar3") && is(token, "uchar4"))
            *replacement_of(copy, token) = "uchar3";
    }
}

void copy_retype(Copy *copy) {
    const Inference *inferred = copy->inferred;
    const Operand *operand = retyped_operand(inferred, NULL);
    Site *const *sites = inferred->trace.sites;
    for (size_t i = 0; operand && i < inferred->trace.site_count; i++) {
        const char *type = new_type(inferred, sites[i]);
        if (!type || !lies_in_unit(inferred->unit, sites[i]->base.begin))
            continue;
        if (!sites[i]->comma)
            replace(copy, sites[i]->base, type);
        for (size_t j = 0; j < inferred->trace.site_count; j++)
            if (sites[j]->comma && sites[j]->base.begin == sites[i]->base.begin)
                split_declaration(copy, sites[j], new_type(inferred, sites[j]));
    }
    if (operand)
        retype_vectors(copy, operand);
    for (const Operand *table = inferred->operands; table < inferred->operands + inferred->operand_count;
         table++)
        if (table->holds_coefficients && table->argument && text_equal(table->type.name, "double"))
            replace(copy, table->memory->site->base, "float");
}

void copy_redefine(Copy *copy, const char *name, int64_t value) {
    const Span all = tokens_span(copy->unit->tokens);
    const char *text = arena_format(copy->unit->arena, "%" PRId64, value);
    for (const Token *token = all.begin; token < all.end; token++)
        if (text_equal(token->macro, name))
            replace(copy, (Span){token, token + token->span}, text);
        else if (is(token, name) && is(token + 1, "=") && constant_gets_value_at(all, token))
            replace(copy, (Span){token + 2, skip_until(token + 2, ", ; }")}, text);
}
