#include "bench/source/submissions.h"

#include "bench/base/file.h"
#include "bench/source/source.h"

#include <dirent.h>
#include <stdlib.h>
#include <strings.h>

enum { MAX_FOLDER_DEPTH = 8 };

static bool has_extension(const char *name, const char *extension) {
    const char *dot = strrchr(name, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

static int by_name(const struct dirent **a, const struct dirent **b) {
    return strverscmp((*a)->d_name, (*b)->d_name);
}

static bool has_kernel(const char *path) {
    Arena arena = {0};
    Tokens tokens;
    Error ignored;
    const bool has = tokens_from_file(&arena, path, &tokens, &ignored) &&
                     span_find((Span){tokens.items, tokens.items + tokens.count}, "__global__");
    arena_free(&arena);
    return has;
}

static bool is_named_by_neighbour(const char *folder, struct dirent *const *entries, int count,
                                  const char *name) {
    bool is_named = false;
    for (int i = 0; i < count && !is_named; i++) {
        char *path = path_join(folder, entries[i]->d_name), *quoted = text_format("\"%s\"", name);
        Text content = {0};
        Error ignored;
        is_named = has_extension(path, ".cu") && file_read(path, MAX_FILE_BYTES, &content, &ignored) &&
                   content.data && strstr(content.data, quoted);
        text_free(&content);
        free(quoted);
        free(path);
    }
    return is_named;
}

/* Its .cu files, the .cuh files with a kernel that none of those includes, and those of the folders in it. */
static void add_folder(Arena *arena, Submission like, const char *folder, int depth, Submissions *found) {
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, NULL, by_name);
    for (int i = 0; i < count && found->count <= CONFIG_MAX_VARIANTS; i++) {
        const char *name = entries[i]->d_name;
        like.path = arena_format(arena, "%s%s%s", folder, text_ends_with(folder, "/") ? "" : "/", name);
        if (name[0] == '.' || strcmp(name, "__MACOSX") == 0)
            continue;
        if (folder_exists(like.path)) {
            if (depth < MAX_FOLDER_DEPTH && entries[i]->d_type != DT_LNK)
                add_folder(arena, like, like.path, depth + 1, found);
        } else if (has_extension(name, ".cu") || (has_extension(name, ".cuh") && has_kernel(like.path) &&
                                                  !is_named_by_neighbour(folder, entries, count, name))) {
            *PUSH(arena, found->items, found->count) = like;
        }
    }
    for (int i = 0; i < count; i++)
        free(entries[i]);
    free(entries);
}

static bool add_entry(Arena *arena, const Sweep *sweep, const Variant *entry, Submissions *found,
                      Error *error) {
    Request *request = NEW(arena, Request);
    if (!request_read(arena, sweep->workload, entry->options, request, error)) {
        error_prefix(error, "%s: ", path_name(entry->source));
        return false;
    }
    const Submission like = {.sweep = sweep, .entry = entry, .request = request, .path = entry->source};
    const size_t before = found->count;
    if (folder_exists(entry->source))
        add_folder(arena, like, entry->source, 0, found);
    else
        *PUSH(arena, found->items, found->count) = like;
    if (found->count > CONFIG_MAX_VARIANTS)
        return fail(error, EXIT_INPUT, "there are over %d files to build", CONFIG_MAX_VARIANTS);
    return found->count > before || fail(error, EXIT_INPUT, "the folder %s holds no .cu file", entry->source);
}

const char *source_distinct_tail(const char *path, const char *tail, const char *other) {
    while (tail > path + 1 && strcmp(other, path) != 0 && text_ends_with(other, tail - 1))
        for (tail--; tail > path && tail[-1] != '/';)
            tail--;
    return tail;
}

static void give_names(Arena *arena, Submissions *all) {
    for (Submission *it = all->items; it < all->items + all->count; it++) {
        const char *given = it->request->name, *tail = path_name(it->path);
        for (size_t i = 0; i < all->count; i++)
            tail = source_distinct_tail(it->path, tail, all->items[i].path);
        const char *base = !given                          ? tail
                           : it->path == it->entry->source ? given
                                                           : arena_format(arena, "%s:%s", given, tail);
        it->name = base;
        /* One file under two launches is two variants. */
        int number = 1;
        for (const Submission *other = all->items; other < it && !given; other++)
            if (other->sweep->workload == it->sweep->workload && strcmp(other->name, it->name) == 0 &&
                strcmp(other->request->flags, it->request->flags) != 0)
                it->name = arena_format(arena, "%s~%d", base, ++number);
    }
}

bool submissions_find(Arena *arena, const Config *config, Submissions *found, Error *error) {
    *found = (Submissions){0};
    for (const Sweep *sweep = config->sweeps; sweep < config->sweeps + config->sweep_count; sweep++)
        for (const Variant *entry = sweep->variants; entry < sweep->variants + sweep->variant_count; entry++)
            if (entry->source && !entry->name && !add_entry(arena, sweep, entry, found, error)) {
                if (config->path)
                    error_prefix(error, "%s: ", config->path);
                return false;
            }
    give_names(arena, found);
    return true;
}
