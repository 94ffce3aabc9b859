#include "bench/report/stale.h"

#include "bench/base/file.h"
#include "bench/report/error_map.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SMALL_FILE = 16 << 20 };

static void remove_plot(const char *folder, const char *name) {
    char *path = text_format("%s/plots/%s.svg", folder, name);
    unlink(path);
    text_set(&path, "%s/plots/data/%s.tsv", folder, name);
    unlink(path);
    free(path);
}

void stale_remove_plots(const char *folder) {
    char *path = text_format("%s/plots/data/index.tsv", folder);
    Text index = {0};
    Error ignored;
    char *rest = file_read(path, SMALL_FILE, &index, &ignored) ? index.data : NULL;
    for (char *line; (line = strsep(&rest, "\n"));) {
        const char *name = strsep(&line, "\t");
        if (line && !strchr(name, '/'))
            remove_plot(folder, name);
    }
    unlink(path);
    free(path);
    text_free(&index);
}

void stale_remove_error_pictures(const char *folder) {
    char *errors = path_join(folder, "errors");
    DIR *listing = opendir(errors);
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        char *path = path_join(errors, entry->d_name);
        Text content = {0};
        Error ignored;
        if (text_ends_with(path, ".svg") && file_read(path, SMALL_FILE, &content, &ignored) &&
            text_starts_with(content.data, ERROR_MAP_START))
            unlink(path);
        text_free(&content);
        free(path);
    }
    if (listing)
        closedir(listing);
    rmdir(errors); /* only if it is empty */
    free(errors);
}
