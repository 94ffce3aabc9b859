#include "bench/source/unit/project.h"

#include "bench/base/file.h"
#include "bench/base/text.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PARENTS = 4, DEEPEST_FOLDER = 6, MOST_ENTRIES = 10000 };

typedef struct HeaderSearch {
    const char *name;
    const char *searched; /* the folder that has been searched already, or NULL */
    char *found;
    int found_count, entries_left;
} HeaderSearch;

static bool holds_file(const char *folder, const char *name) {
    char *path = path_join(folder, name);
    const bool holds = file_exists(path);
    free(path);
    return holds;
}

/* A project's top folder is the nearest that Git keeps, or else the highest that has a README or a build
 * file. Returns NULL if the file lies in no project. */
static char *find_top(const char *source) {
    static const char *const signs[] = {"README.md", "Makefile", "CMakeLists.txt", ".gitignore"};
    char *path = path_absolute(source), *top = NULL;
    for (int up = 0; up <= MOST_PARENTS; up++) {
        char *folder = path_folder(path);
        free(path);
        path = folder;
        const bool is_repository = holds_file(folder, ".git");
        bool has_sign = is_repository;
        for (size_t i = 0; i < sizeof signs / sizeof *signs; i++)
            has_sign |= holds_file(folder, signs[i]);
        if (has_sign)
            text_set(&top, "%s", folder);
        if (is_repository)
            break;
    }
    free(path);
    return top;
}

/* Follows no link, and enters no hidden folder. */
static void search_folder(HeaderSearch *search, const char *folder, int depth) {
    DIR *listing = depth <= DEEPEST_FOLDER && !text_equal(folder, search->searched) ? opendir(folder) : NULL;
    if (!listing)
        return;
    bool has_cuda = false;
    for (const struct dirent *it; search->entries_left-- > 0 && (it = readdir(listing));) {
        has_cuda |= text_ends_with(it->d_name, ".cu");
        if (it->d_type != DT_DIR || it->d_name[0] == '.')
            continue;
        char *inner = path_join(folder, it->d_name);
        search_folder(search, inner, depth + 1);
        free(inner);
    }
    closedir(listing);
    /* A header beside other CUDA sources belongs to that exercise, or to another learner. */
    if (!has_cuda && holds_file(folder, search->name) && search->found_count++ == 0)
        search->found = path_join(folder, search->name);
}

char *project_find_header(const char *source, const char *name) {
    char *top = strstr(name, "..") || name[0] == '/' ? NULL : find_top(source);
    HeaderSearch search = {name, .entries_left = MOST_ENTRIES};
    char *folder = path_absolute(source);
    while (top && search.found_count == 0 && search.entries_left > 0 && strlen(folder) > strlen(top)) {
        char *parent = path_folder(folder);
        search.searched = folder;
        search_folder(&search, parent, 0);
        free(folder);
        folder = parent;
    }
    free(folder), free(top);
    if (search.found_count == 1 && search.entries_left >= 0)
        return search.found;
    free(search.found);
    return NULL;
}
