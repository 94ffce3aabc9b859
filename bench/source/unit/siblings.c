/* Each sibling is preprocessed by itself, as it would be compiled, and gives only the declarations that are
 * needed. Its macros, its `main` and its other code therefore cannot clash with the file's. */
#include "bench/source/unit/siblings.h"

#include "bench/base/file.h"

#include <dirent.h>
#include <stdlib.h>

enum { MAX_SIBLINGS = 256, MAX_ROUNDS = 8 };

typedef struct Sibling {
    const char *path;
    Tokens raw;
    bool was_read;
    Unit *unit;      /* NULL if it could not be read, or is no part of the same program */
    bool *is_needed; /* a flag for each of its declarations */
    bool has_news;   /* some of those are yet to be appended */
} Sibling;

typedef struct Joiner {
    Unit *unit;
    const char **folders;
    size_t folder_count;
    Sibling *siblings;
    size_t count;
} Joiner;

static const char *real_path(Arena *arena, const char *path) {
    char *real = realpath(path, NULL);
    const char *kept = real ? arena_format(arena, "%s", real) : NULL;
    free(real);
    return kept;
}

static void add_folder(Joiner *joiner, const char *path) {
    Arena *arena = joiner->unit->arena;
    const char *folder = real_path(arena, path), *own = real_path(arena, joiner->unit->reading.path);
    if (!folder || names_contain(joiner->folders, joiner->folder_count, folder))
        return;
    *PUSH(arena, joiner->folders, joiner->folder_count) = folder;
    struct dirent **names = NULL;
    const int count = scandir(folder, &names, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        const char *ending = strrchr(names[i]->d_name, '.');
        Sibling it = {.path = arena_format(arena, "%s/%s", folder, names[i]->d_name)};
        Error ignored;
        if (ending && word_in(ending, ".cu .cpp .cc .cxx .c") && joiner->count < MAX_SIBLINGS &&
            !text_equal(it.path, own) && tokens_from_file(arena, it.path, &it.raw, &ignored))
            *PUSH(arena, joiner->siblings, joiner->count) = it;
        free(names[i]);
    }
    free(names);
}

/* Definitions lie beside the file, beside the header that declares them, or in a src/ next to its include/.
 */
static void add_folders_near(Joiner *joiner, const char *file) {
    char *folder = path_folder(file);
    add_folder(joiner, folder);
    if (word_in(path_name(folder), "include inc includes headers"))
        add_folder(joiner, arena_format(joiner->unit->arena, "%s/../src", folder));
    free(folder);
}

/* This look at the plain text saves preprocessing the files that only call the function. */
static bool may_define(const Sibling *sibling, const Declaration *wanted) {
    for (const Token *token = sibling->raw.items; token->kind != TOKEN_END; token++)
        if (is(token, wanted->names[0]->text) &&
            (wanted->kind == DECLARES_VARIABLE || is(token, "operator") || is(token + 1, "::") ||
             (is(token + 1, "(") && is_any(skip_group(token + 1), "{ noexcept"))))
            return true;
    return false;
}

static bool is_external_function(const Declaration *it) {
    return it->kind == DECLARES_FUNCTION && it->name_count == 1 && declaration_is_definition(it) &&
           !span_find((Span){it->all.begin, it->head.end},
                      "static inline __forceinline__ constexpr template");
}

/* A file that defines one of the same functions is another version of the program, or another learner's. */
static bool can_be_linked(const Unit *unit, const Unit *other) {
    const Declarations *all = &other->declarations;
    for (const Declaration *it = all->items; it < all->items + all->count; it++) {
        const Declaration *twin = is_external_function(it) ? unit_definition_of(unit, it) : NULL;
        if (twin && is_external_function(twin) && text_equal(twin->scope, it->scope) &&
            !text_equal(path_name(twin->names[0]->file), path_name(it->names[0]->file)))
            return false;
    }
    return true;
}

static const Unit *unit_of(const Joiner *joiner, Sibling *sibling) {
    if (sibling->was_read)
        return sibling->unit;
    sibling->was_read = true;
    Arena *arena = joiner->unit->arena;
    Reading reading = joiner->unit->reading;
    reading.path = sibling->path;
    reading.joins = JOINS_NOTHING;
    Unit *unit = NEW(arena, Unit);
    Error ignored;
    if (unit_read(arena, reading, unit, &ignored) && can_be_linked(joiner->unit, unit)) {
        sibling->unit = unit;
        sibling->is_needed = arena_alloc(arena, unit->declarations.count + 1);
    }
    return sibling->unit;
}

static bool defines(const Joiner *joiner, Sibling *sibling, const Declaration *wanted) {
    const Unit *unit = may_define(sibling, wanted) ? unit_of(joiner, sibling) : NULL;
    for (size_t i = 0; unit && i < unit->declarations.count; i++) {
        const Declaration *it = &unit->declarations.items[i];
        if (declaration_is_definition(it) && declaration_names(it, wanted->names[0]->text) &&
            !span_find(it->head, "static") &&
            text_equal(path_name(it->all.begin->file), path_name(sibling->path)))
            return true;
    }
    return false;
}

static bool have_same_stem(const char *a, const char *b) {
    return strncmp(path_name(a), path_name(b), strcspn(path_name(a), ".") + 1) == 0;
}

static bool has_kernel_of_its_own(const Unit *unit) {
    const Declarations *all = &unit->declarations;
    for (const Declaration *it = all->items; it < all->items + all->count; it++)
        if (it->is_kernel && declaration_is_definition(it) &&
            text_equal(it->all.begin->file, unit->reading.path))
            return true;
    return false;
}

/* Of several files that define it, only one that is named after the declaring header is no guess. Nothing
 * else tells two files that both have kernels from two learners' answers in one folder. */
static Sibling *definer_of(Joiner *joiner, const Declaration *wanted) {
    add_folders_near(joiner, wanted->names[0]->file);
    Sibling *found = NULL;
    size_t count = 0;
    for (Sibling *it = joiner->siblings; it < joiner->siblings + joiner->count; it++) {
        if (!defines(joiner, it, wanted))
            continue;
        if (have_same_stem(it->path, wanted->names[0]->file))
            return it;
        if (has_kernel_of_its_own(joiner->unit) && has_kernel_of_its_own(it->unit))
            continue;
        found = it;
        count++;
    }
    return count == 1 ? found : NULL;
}

static void need(Sibling *sibling, const char *name) {
    const Declarations *all = &sibling->unit->declarations;
    for (size_t i = 0; i < all->count; i++) {
        if (sibling->is_needed[i] || !declaration_names(&all->items[i], name))
            continue;
        sibling->is_needed[i] = sibling->has_news = true;
        for (const Token *token = all->items[i].all.begin; token < all->items[i].all.end; token++)
            if (token->kind == TOKEN_WORD && !is(token, "main"))
                need(sibling, token->text);
    }
}

/* A header that both files include gives both the same declarations. */
static bool has_already(const Unit *unit, const Declaration *other) {
    const Declarations *all = &unit->declarations;
    const ptrdiff_t length = other->all.end - other->all.begin;
    for (const Declaration *it = all->items; it < all->items + all->count; it++) {
        bool is_same = it->all.end - it->all.begin == length && text_equal(it->scope, other->scope);
        for (ptrdiff_t i = 0; is_same && i < length; i++)
            is_same = is(it->all.begin + i, other->all.begin[i].text);
        /* A macro such as __FILE__ or __CUDACC__ may make the two differ. */
        if (is_same ||
            (it->name_count > 0 && other->name_count > 0 && is(it->names[0], other->names[0]->text) &&
             it->names[0]->line == other->names[0]->line &&
             text_equal(it->names[0]->file, other->names[0]->file)))
            return true;
    }
    return false;
}

static void append(Unit *unit, Sibling *sibling) {
    Arena *arena = unit->arena;
    const Unit *other = sibling->unit;
    Tokens tokens = {0};
    for (size_t i = 0; i < unit->tokens.count; i++)
        *PUSH(arena, tokens.items, tokens.count) = unit->tokens.items[i];
    for (size_t i = 0; i < other->declarations.count; i++) {
        const Declaration *it = &other->declarations.items[i];
        if (it->kind == DECLARES_SCOPE ||
            ((sibling->is_needed[i] || it->kind == DECLARES_USING) && !has_already(unit, it)))
            for (const Token *token = it->all.begin; token < it->all.end; token++)
                *PUSH(arena, tokens.items, tokens.count) = *token;
    }
    tokens_finish(arena, &tokens);
    unit->tokens = tokens;
    unit->declarations = declarations_split(arena, tokens_span(tokens));
    for (size_t i = 0; i < other->header_count; i++)
        if (!names_contain(unit->headers, unit->header_count, other->headers[i]))
            *PUSH(arena, unit->headers, unit->header_count) = other->headers[i];
    if (!names_contain(unit->siblings, unit->sibling_count, sibling->path))
        *PUSH(arena, unit->siblings, unit->sibling_count) = sibling->path;
    sibling->has_news = false;
}

static bool calls_into(const Unit *unit, const Sibling *sibling) {
    const Declarations *all = &unit->declarations;
    for (const Declaration *it = all->items; it < all->items + all->count; it++)
        if (is_external_function(it) && text_equal(it->names[0]->file, unit->reading.path) &&
            span_find(tokens_span(sibling->raw), it->names[0]->text))
            return true;
    return false;
}

/* Appends the `main` of the one sibling that has a `main` and names a function of the file, or else of the
 * only one that has a `main`. */
static void join_caller(Joiner *joiner) {
    Unit *unit = joiner->unit;
    const Token *name = tokens_from_text(unit->arena, "main", "").items;
    const Declaration wanted = {.kind = DECLARES_FUNCTION, .names = &name, .name_count = 1};
    add_folders_near(joiner, unit->reading.path);
    Sibling *caller = NULL;
    size_t count = 0;
    for (int any = 0; any < 2 && count == 0; any++)
        for (Sibling *it = joiner->siblings; it < joiner->siblings + joiner->count && count < 2; it++)
            if ((any || calls_into(unit, it)) && defines(joiner, it, &wanted)) {
                caller = it;
                count++;
            }
    if (count == 1) {
        need(caller, "main");
        append(unit, caller);
    }
}

void unit_join_siblings(Unit *unit) {
    Joiner joiner = {.unit = unit};
    if (unit->reading.joins == JOINS_CALLER)
        join_caller(&joiner);
    bool has_grown = unit->reading.joins != JOINS_NOTHING;
    for (int round = 0; has_grown && round < MAX_ROUNDS; round++) { /* what is appended may need more */
        const Declarations wanted = unit_undefined(unit, unit->reading.joins);
        has_grown = false;
        for (const Declaration *it = wanted.items; it < wanted.items + wanted.count; it++) {
            add_folders_near(&joiner, unit->reading.path);
            Sibling *definer = definer_of(&joiner, it);
            if (definer)
                need(definer, it->names[0]->text);
        }
        for (Sibling *it = joiner.siblings; it < joiner.siblings + joiner.count; it++)
            if (it->has_news) {
                append(unit, it);
                has_grown = true;
            }
    }
}
