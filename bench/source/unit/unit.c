/* Reads a file under the defines that were asked for. */
#include "bench/source/unit/preprocess.h"
#include "bench/source/unit/siblings.h"

#include <stdlib.h>
#include <strings.h>

static int compare_names(const void *a, const void *b) {
    return strcmp(((const struct IndexedName *)a)->name, ((const struct IndexedName *)b)->name);
}

static void index_names(Unit *unit) {
    NameIndex index = {arena_alloc(unit->arena, (unit->declarations.count + 1) * sizeof *index.items), 0};
    for (size_t i = 0; i < unit->declarations.count; i++) {
        const Declaration *it = &unit->declarations.items[i];
        if (it->name_count > 0 && it->kind != DECLARES_USING)
            index.items[index.count++] = (struct IndexedName){
                it->names[it->kind == DECLARES_FUNCTION ? it->name_count - 1 : 0]->text, i};
    }
    qsort(index.items, index.count, sizeof *index.items, compare_names);
    unit->by_name = index;
}

bool names_contain(const char *const *names, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++)
        if (strcmp(names[i], name) == 0)
            return true;
    return false;
}

const Define *reading_define(const Reading *reading, const char *name) {
    for (size_t i = 0; i < reading->define_count; i++)
        if (strcmp(reading->defines[i].name, name) == 0)
            return &reading->defines[i];
    return NULL;
}

const Define *unit_define(const Unit *unit, const char *name) {
    return reading_define(&unit->reading, name);
}

/* Returns the macros that nvcc predefines. The CPU device poses as 7.5, the last architecture without
 * asynchronous copies. */
static const char *nvcc_macros(Arena *arena, int arch) {
    return arena_format(
        arena,
        "#define __CUDACC__ 1\n#define __NVCC__ 1\n#define __CUDACC_VER_MAJOR__ 12\n"
        "#define CUDART_VERSION 12000\n#define CUDA_VERSION 12000\n#define __CUDA_ARCH__ %d0\n"
        "#define __restrict __restrict__\n#define register\n",
        arch ? arch : 75);
}

/* Whether the code declares `name` as a template parameter, as in `template <int NAME>`. */
static bool is_template_parameter(Span code, const char *name) {
    for (const Token *token = code.begin; token < code.end; token++) {
        const Token *end = is(token, "template") ? skip_angles(token + 1) : NULL;
        for (const Token *word = token + 1; end && word < end; word++)
            if (is(word, name) && word[-1].kind == TOKEN_WORD)
                return true;
    }
    return false;
}

static const char *define_line(Arena *arena, Define define, const char *prelude) {
    const Tokens value = tokens_from_text(arena, define.value, "");
    return arena_format(arena, "%s#define %s " MARK_OPEN "(\"%s\") %s " MARK_CLOSE "\n", prelude, define.name,
                        define.name, span_text(arena, tokens_span(value)));
}

/* Whether the code uses a name in capitals that it neither declares nor has as a macro. */
static bool lacks_constant(Span code, const char *name) {
    bool is_used = false;
    for (const Token *token = code.begin; token < code.end; token++) {
        if (!is(token, name))
            continue;
        if (is_any(token + 1, "= (") || token == code.begin ||
            (token[-1].kind == TOKEN_WORD && !is_any(token - 1, "return case")))
            return false;
        is_used = true;
    }
    return is_used && name[strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789")] == '\0';
}

/* Returns the macro that the file's build must define, as with `-DGPU`, or NULL. Without it an #ifdef hides
 * every kernel, or a constant that the code uses. Other systems' macros, such as _WIN32, are never meant. */
static const char *needed_define(const FlatSource *flat, Span code) {
    if (flat->guards_kernel && !span_find(code, "__global__"))
        return flat->guards_kernel;
    for (const GuardedMacro *it = flat->guarded; it < flat->guarded + flat->guarded_count; it++)
        if (it->guard[0] != '_' && !strstr(it->guard, "WIN") && lacks_constant(code, it->name))
            return it->guard;
    return NULL;
}

bool unit_read(Arena *arena, Reading reading, Unit *unit, Error *error) {
    *unit = (Unit){.arena = arena, .reading = reading};
    FlatSource flat;
    if (!source_flatten(arena, &reading, &flat, error))
        return false;
    const char *built_in = nvcc_macros(arena, reading.arch), *prelude = built_in, *unused = NULL,
               *assumed = NULL;
    /* An #error may only mean that a define is missing, so a failure counts only after the defines are
     * added. */
    const bool is_read = unit_preprocess(unit, built_in, &flat, error);
    const Span code = tokens_span(unit->tokens);
    for (const Define *define = reading.defines; define < reading.defines + reading.define_count; define++) {
        if (names_contain(unit->macro_names, unit->macro_name_count, define->name))
            continue;
        /* A name that the file does not declare becomes a macro, as with nvcc's -D. */
        Tokens trial = unit->tokens;
        if (!is_read ||
            (!is_template_parameter(code, define->name) && !constants_redefine(arena, &trial, *define)))
            prelude = define_line(arena, *define, prelude);
        if (is_read && !names_contain(flat.tested, flat.tested_count, define->name) &&
            !span_find(code, define->name))
            unused = unused ? arena_format(arena, "%s, %s", unused, define->name) : define->name;
    }
    const char *needed = is_read ? needed_define(&flat, code) : NULL;
    if (needed && !unit_define(unit, needed)) {
        assumed = needed;
        prelude = define_line(arena, (Define){assumed, "1"}, prelude);
    }
    flat.has_named_constants |= prelude != built_in;
    if (prelude == built_in ? !is_read : !unit_preprocess(unit, prelude, &flat, error))
        return false;
    unit->unused_defines = unused;
    unit->assumed_define = assumed;
    for (size_t i = 0; i < reading.define_count; i++)
        constants_redefine(arena, &unit->tokens, reading.defines[i]);
    unit->declarations = declarations_split(arena, tokens_span(unit->tokens));
    unit->has_stand_ins = flat.has_stand_ins;
    unit_join_siblings(unit);
    index_names(unit);
    return true;
}

bool unit_is_self_contained(const Unit *unit) {
    bool is_whole =
        unit->missing_count + unit->sibling_count == 0 && !text_ends_with(unit->reading.path, ".cuh");
    for (size_t i = 0; i < unit->header_count; i++)
        is_whole &= !strchr(unit->headers[i], '/') || header_is_usual(unit->headers[i]);
    return is_whole;
}

bool unit_never_uses_library(const Unit *unit, const char *header) {
    static const char *const libraries[] = {"cublas", "cusparse", "thrust", "cub"};
    for (size_t i = 0; i < sizeof libraries / sizeof *libraries; i++) {
        const size_t length = strlen(libraries[i]);
        if (strncmp(header, libraries[i], length) != 0 || !strchr("/._", header[length]))
            continue;
        for (size_t t = 0; t < unit->tokens.count; t++)
            if (strncasecmp(unit->tokens.items[t].text, libraries[i], length) == 0)
                return false;
        return true;
    }
    return false;
}

bool unit_lacks_headers(const Unit *unit) {
    bool lacks = unit->has_stand_ins;
    for (size_t i = 0; i < unit->header_count; i++)
        lacks |= !header_is_usual(unit->headers[i]) || unit_never_uses_library(unit, unit->headers[i]);
    return lacks;
}
