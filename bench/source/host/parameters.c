/* Lists the numbers and pointers that an entry function or a bare kernel takes. A struct that holds arrays,
 * such as the book's `CSRMatrix`, counts as its members. */
#include "bench/source/host/calls.h"
#include "bench/source/host/entry.h"
#include "bench/source/infer/steps.h"

/* `CSRGraph *graph` points to such a struct; `uchar3 *pixels` points to data. */
static bool holds_arrays(Type type) {
    for (size_t i = 0; type.record && i < type.record->member_count; i++)
        if (type.record->members[i].type.pointers > 0 ||
            text_equal(type.record->members[i].type.name, "vector"))
            return true;
    return false;
}

bool entry_mentions(const Entry *entry, const char *words) {
    const Declarations *all = &entry->unit->declarations;
    const bool *reached = declarations_reached(entry->unit, entry->function);
    bool found = span_find(entry->function->body, words) != NULL;
    for (size_t i = 0; i < all->count; i++)
        found |=
            reached[i] && all->items[i].kind == DECLARES_FUNCTION && span_find(all->items[i].body, words);
    return found;
}

bool entry_names_member(const Entry *entry, const char *variable, const char *member) {
    const Declarations *all = &entry->unit->declarations;
    const bool *reached = declarations_reached(entry->unit, entry->function);
    for (const Declaration *it = all->items; it < all->items + all->count; it++)
        for (const Token *token = it->body.begin;
             (it == entry->function || (reached[it - all->items] && !entry->kernel)) && token < it->body.end;
             token++)
            if (is(token, variable) && is(token + 1, ".") && is(token + 2, member))
                return true;
    return false;
}

static Trace read_parameters(const Entry *entry, const Declaration *function) {
    const Inference *instance = entry->instance;
    return trace_parameters(entry->unit, function, instance ? instance->template_arguments : NULL,
                            instance ? instance->template_count : 0);
}

/* A host function's template arguments are chosen as a kernel's are. Returns NULL if one would be a guess. */
static const Inference *choose_instance(const Entry *entry) {
    if (entry->kernel)
        return entry->kernel;
    Arena *arena = entry->unit->arena;
    Trace *host = NEW(arena, Trace);
    *host = trace_host(entry->unit);
    Inference *instance = NEW(arena, Inference);
    *instance = (Inference){arena,           entry->unit, entry->request,     entry->sweep,
                            entry->function, host,        .name = entry->name};
    return find_template_arguments(instance, 0) && !instance->has_guesses ? instance : NULL;
}

/* Makes `const std::vector<float> &x` a pointer to const float. False for any other parameter. */
static bool read_vector(const Entry *entry, Span declared, Argument *it) {
    const Token *name = span_find(declared, "vector"),
                *end = name && is(name + 1, "<") ? skip_angles(name + 1) : NULL;
    if (!end || entry->kernel || it->type.pointers > 0)
        return false;
    Declaration element = *entry->function;
    element.parameters = tokens_span(
        tokens_from_text(entry->unit->arena,
                         arena_format(entry->unit->arena, "%s *%s",
                                      span_text(entry->unit->arena, (Span){name + 2, end - 1}), it->member),
                         ""));
    const Trace trace = read_parameters(entry, &element);
    if (trace.argument_count != 1 || trace.arguments->type.bytes == 0 || trace.arguments->type.record)
        return false;
    const bool is_input = it->type.is_const || (!it->type.is_reference && !it->owner);
    it->type = trace.arguments->type;
    it->type.is_const = is_input;
    it->memory = trace.arguments->memory;
    return true;
}

/* Makes `float **data`, `float *&data` and `float &sum` plain pointers. False for any other parameter, and
 * for a `float **rows` that is indexed, which may be a table of rows. */
static bool read_indirect(const Entry *entry, Argument *it) {
    if (entry->kernel || it->owner || it->type.record || it->type.bytes == 0 || it->type.rank > 0)
        return false;
    if (it->type.is_reference && it->type.is_const && it->type.pointers == 0) {
        it->type.is_reference = false; /* `const int &n` is a plain number */
        return false;
    }
    const Span declared = parameter_at(entry->function, it->position), body = entry->function->body;
    const Token *star = span_find(declared, "*");
    bool is_indirect = it->type.is_reference ? it->type.pointers <= 1 : it->type.pointers == 2;
    is_indirect &= !star || !span_find((Span){star, declared.end}, "const __restrict__ volatile");
    for (const Token *token = body.begin; token < body.end && it->type.pointers == 2; token++)
        is_indirect &= !is(token, it->name) || !is(token + 1, "[");
    if (is_indirect) {
        it->type.pointers = 1;
        it->type.is_reference = false;
    }
    return is_indirect;
}

/* Where the type of a parameter is written, or that of its member at this index if it points to a struct. */
static Span declaration_of(const Entry *entry, const Argument *it, size_t member) {
    const Site *site = it->owner                ? it->site
                       : holds_arrays(it->type) ? it->type.record->members[member].site
                                                : NULL;
    return site ? site->specifiers : it->owner ? (Span){0} : parameter_at(entry->function, it->position);
}

bool entry_takes_vectors(const Entry *entry) {
    return memchr(entry->is_vector, true, sizeof entry->is_vector) != NULL;
}

const PbNamedArgument *argument_by_name(const PbNamedArgument *list, const Argument *parameter) {
    for (const PbNamedArgument *it = list; it && it->formula; it++) {
        bool fits = it->is_pointer == (parameter->type.pointers > 0);
        for (int i = 0; i < PB_COUNT(it->words) && it->words[i]; i++)
            fits &= name_has(parameter->member, it->words[i]);
        if (fits)
            return it;
    }
    return NULL;
}

const PbNamedArgument *entry_step_argument(const Entry *entry, const Argument *parameter) {
    const PbStepLoop *loop = pb_forms_of(entry->sweep->workload)->step_loop;
    return entry->kernel && loop && parameter->type.bytes <= (int)sizeof(int)
               ? argument_by_name(loop->arguments, parameter)
               : NULL;
}

bool entry_read_parameters(Entry *entry) {
    Arena *arena = entry->unit->arena;
    const bool is_template = !span_is_empty(entry->function->template_parameters);
    entry->instance = is_template ? choose_instance(entry) : NULL;
    const Trace trace =
        is_template && entry->kernel ? entry->kernel->trace : read_parameters(entry, entry->function);
    size_t count = trace.argument_count;
    while (count > 0 && trace.arguments[count - 1].fallback)
        count--;
    Argument *parameters = NULL;
    entry->parameter_count = 0;
    entry->position_count = count > 0 ? trace.arguments[count - 1].position + 1 : 0;
    for (const Argument *it = trace.arguments; it < trace.arguments + count; it++) {
        const bool is_struct = !it->owner && it->type.pointers <= 1 && holds_arrays(it->type);
        entry->uploads_struct |= is_struct && it->type.pointers == 1 && entry->kernel;
        for (size_t i = 0; i < (is_struct ? it->type.record->member_count : 1); i++) {
            Argument part = *it;
            if (is_struct) {
                const Member *member = &it->type.record->members[i];
                part = (Argument){arena_format(arena, "%s.%s", it->name, member->name), it->name,
                                  member->name, it->position, .type = member->type};
            }
            if (part.owner && !entry_mentions(entry, part.member))
                continue;
            const size_t index = entry->parameter_count;
            if (index < MAX_ENTRY_PARAMETERS) {
                entry->is_vector[index] =
                    read_vector(entry, declaration_of(entry, it, is_struct ? i : 0), &part);
                entry->is_indirect[index] = !entry->is_vector[index] && read_indirect(entry, &part);
                entry->is_unused[index] =
                    entry->is_vector[index] && !span_find(entry->function->body, part.member) && !part.owner;
            }
            *PUSH(arena, parameters, entry->parameter_count) = part;
        }
    }
    entry->parameters = parameters;
    bool is_plain = entry->parameter_count <= MAX_ENTRY_PARAMETERS && (!is_template || entry->instance);
    for (const Argument *it = parameters; it < parameters + entry->parameter_count; it++)
        is_plain &=
            it->type.pointers <= 1 && !it->type.is_reference && it->type.rank == 0 && !holds_arrays(it->type);
    for (const Argument *it = parameters; it < parameters + entry->parameter_count; it++)
        entry->is_step |= entry_step_argument(entry, it) != NULL;
    return is_plain;
}
