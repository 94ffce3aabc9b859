#include "bench/cli/provenance.h"

#include "bench/base/file.h"
#include "bench/base/memory.h"
#include "bench/base/process.h"
#include "config.h"

#include <ctype.h>
#include <errno.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static char *utc_now(bool compact) {
    const time_t now = time(NULL);
    struct tm parts;
    char text[32];
    strftime(text, sizeof text, compact ? "%Y%m%d-%H%M%S" : "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &parts));
    return xstrdup(text);
}

static void record_commit(const Config *config, RunInfo *run) {
    const char *stated = getenv("PMPP_BENCH_COMMIT");
    if (stated && *stated) {
        run->commit = xstrdup(stated);
        return;
    }
    char *const argv[] = {"git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*", NULL};
    char *folder = path_folder(config->path ? config->path : ".");
    ProcessOutcome git;
    Error no_git;
    if (process_run(argv, folder, 10, &git, &no_git) && git.status == 0 &&
        strspn(git.output.data, "0123456789abcdef") >= 40) {
        run->commit = text_format("%.40s", git.output.data);
        run->dirty = strstr(git.output.data, "-dirty") != NULL;
    }
    text_free(&git.output);
    free(folder);
}

void provenance_record(const Config *config, const Arguments *arguments, RunInfo *run) {
    char host[256] = {0};
    run->version = xstrdup(PMPP_VERSION);
    run->started = utc_now(false);
    run->host = gethostname(host, sizeof host - 1) == 0 ? xstrdup(host) : NULL;
    run->command = xstrdup(arguments->typed);
    run->config_path = xstrdup(config->path);
    run->config = cJSON_Duplicate(config->json, true);
    record_commit(config, run);
}

static char *short_name(const Config *config) {
    const char *name = config->path ? path_name(config->path) : config->sweeps[0].workload->name;
    const size_t length = strcspn(name, ".");
    char *plain = text_format("%.*s", length < 60 ? (int)length : 60, name);
    for (char *c = plain; *c; c++)
        *c = isalnum((unsigned char)*c) || *c == '-' ? *c : '_';
    return plain;
}

static char *newest_folder(const char *name) {
    char *pattern = text_format("results/run-???????\?-?????\?-%s", name), *newest = NULL;
    glob_t found;
    if (glob(pattern, 0, NULL, &found) == 0)
        newest = xstrdup(found.gl_pathv[found.gl_pathc - 1]);
    globfree(&found);
    free(pattern);
    return newest;
}

char *provenance_default_folder(const Config *config, bool resume, Error *error) {
    if (!folder_create("results", error))
        return NULL;
    char *name = short_name(config), *stamp = utc_now(true);
    char *folder = resume ? newest_folder(name) : NULL;
    if (!folder) {
        /* Made here, so that two runs that start in the same second get a folder each. */
        folder = text_format("results/run-%s-%s", stamp, name);
        for (int copy = 2; mkdir(folder, 0777) != 0 && errno == EEXIST; copy++)
            text_set(&folder, "results/run-%s-%s.%d", stamp, name, copy);
    }
    free(name);
    free(stamp);
    return folder;
}

static void add_filter(Text *command, const char *id) {
    Text glob = {0};
    for (const char *c = id; *c; c++)
        text_add(&glob, "%s%c", strchr("*?[\\", *c) ? "\\" : "", *c);
    text_add(command, " --filter ");
    text_add_shell_word(command, glob.data);
    text_free(&glob);
}

char *provenance_reproduce(const Config *config, const Arguments *arguments, DeviceKind device,
                           const Case *entry) {
    Text command = {0};
    if (entry->variant->command) {
        text_add(&command, "%s", entry->variant->command);
        if (entry->block.x > 0) {
            text_add(&command, " --block ");
            text_add_dim3(&command, entry->block);
        }
    } else if (config->path) {
        text_add(&command, "pmpp-bench run %s", config->path[0] == '-' ? "./" : "");
        text_add_shell_word(&command, config->path);
        add_filter(&command, entry->id);
    } else {
        return xstrdup(arguments->typed);
    }
    text_add(&command, " --device %s", device_kind_names[device]);
    return text_take(&command);
}
