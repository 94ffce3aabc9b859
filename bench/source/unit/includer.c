#include "bench/source/unit/includer.h"

#include "bench/base/file.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

/* A folder with more sources than this holds a class's answers, and not one program. */
enum { MOST_SOURCES = 16 };

static int is_cuda_source(const struct dirent *entry) {
    return text_ends_with(entry->d_name, ".cu");
}

static const Token *included_name(const Token *token) {
    return is(token, "#") && is(token + 1, "include") && token[2].kind == TOKEN_STRING ? token + 2 : NULL;
}

static bool stands_alone(const Tokens *file) {
    for (const Token *token = file->items; token->kind != TOKEN_END; token++)
        if (included_name(token) || (is(token, "main") && is(token + 1, "(")))
            return true;
    return false;
}

/* What precedes the file must be complete in itself, and must bring no other kernels. */
static Span preamble_in(const Tokens *program, const char *quoted_name) {
    int open_conditions = 0;
    for (const Token *token = program->items; token->kind != TOKEN_END; token++) {
        const Token *name = included_name(token);
        if (name && is(name, quoted_name) && open_conditions == 0)
            return (Span){program->items, token};
        if (is_any(token, "__global__ main") || (name && text_ends_with(name->text, ".cu\"")))
            break;
        if (is(token, "#"))
            open_conditions += is_any(token + 1, "if ifdef ifndef") - is(token + 1, "endif");
    }
    return (Span){0};
}

Span includer_preamble(Arena *arena, const char *path, const Tokens *file) {
    Span preamble = {0};
    if (stands_alone(file))
        return preamble;
    char *folder = path_folder(path);
    struct dirent **names = NULL;
    const int count = scandir(folder, &names, is_cuda_source, alphasort);
    for (int i = 0; i < count; i++) {
        Tokens program;
        Error ignored;
        if (count <= MOST_SOURCES && !preamble.begin && !text_equal(names[i]->d_name, path_name(path)) &&
            tokens_from_file(arena, arena_format(arena, "%s/%s", folder, names[i]->d_name), &program,
                             &ignored))
            preamble = preamble_in(&program, arena_format(arena, "\"%s\"", path_name(path)));
        free(names[i]);
    }
    free((void *)names);
    free(folder);
    return preamble;
}
