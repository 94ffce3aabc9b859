#include "bench/plan/config.h"

#include "bench/base/file.h"
#include "bench/base/memory.h"
#include "bench/json/document.h"
#include "bench/plan/parts.h"
#include "bench/plan/typed.h"

#include <stdlib.h>

static const char *const keys[KEY_COUNT] = {
    [KEY_WORKLOAD] = "workload|workloads",
    [KEY_VARIANTS] = "variants|variant",
    [KEY_SIZES] = "sizes|size",
    [KEY_PARAMS] = "params|param|parameters",
    [KEY_BLOCKS] = "blocks|block",
    [KEY_CACHE] = "cache",
    [KEY_SEED] = "seed",
    [KEY_TIMING] = "timing",
    [KEY_TIMEOUT] = "timeout_s",
    [KEY_ENERGY] = "energy",
    [KEY_INPUT] = "input",
    [KEY_SAVE_OUTPUT] = "save_output",
    [KEY_DESCRIPTION] = "description",
    [KEY_SCHEMA] = "$schema",
    [KEY_SWEEPS] = "sweeps|sweep",
};

/* One sweep as it is written. */
typedef struct Written {
    const cJSON *object;
    Members shared, own;
} Written;

static const cJSON *member(const Written *written, Key key) {
    return written->own.of[key] ? written->own.of[key] : written->shared.of[key];
}

static bool read_workload(Reader *reader, const cJSON *value, Sweep *sweep) {
    const char *name = "";
    if (!read_text(reader, value, &name))
        return false;
    sweep->workload = workload_find(name, reader->error);
    return sweep->workload || blame(reader, value);
}

/* A problem is refused for its size or for its parameters: the default size tells which. */
static bool check_problems(Reader *reader, const Written *written, const Sweep *sweep) {
    for (size_t i = 0; i < sweep_problem_count(sweep); i++) {
        PbProblem problem = sweep_problem(sweep, i);
        if (problem_check(sweep->workload, &problem, reader->error))
            continue;
        for (int axis = 0; axis < sweep->workload->size_count; axis++)
            problem.size[axis] = sweep->workload->default_sizes[0];
        Error ignored;
        const cJSON *cause =
            member(written, problem_check(sweep->workload, &problem, &ignored) ? KEY_SIZES : KEY_PARAMS);
        return blame(reader, cause ? cause : written->object);
    }
    return true;
}

static bool count_cases(Reader *reader, const Written *written, const Sweep *sweep, double *cases) {
    *cases += sweep_case_bound(sweep);
    return *cases <= CONFIG_MAX_CASES ||
           refuse(reader, written->object,
                  "the config comes to %.15g cases here, and the limit is %d: split it", *cases,
                  CONFIG_MAX_CASES);
}

static bool read_sweep(Reader *reader, const Written *written, const cJSON *workload, Sweep *sweep) {
    sweep->settings = settings_default();
    return read_workload(reader, workload, sweep) &&
           read_settings(reader, &written->shared, &sweep->settings) &&
           read_settings(reader, &written->own, &sweep->settings) &&
           read_params(reader, written->shared.of[KEY_PARAMS], sweep) &&
           read_params(reader, written->own.of[KEY_PARAMS], sweep) &&
           read_variants(reader, member(written, KEY_VARIANTS), sweep) &&
           read_sizes(reader, member(written, KEY_SIZES), sweep) &&
           read_blocks(reader, member(written, KEY_BLOCKS), sweep);
}

/* A list of workloads makes a sweep of each. */
static bool add_sweeps(Reader *reader, const Written *written, Config *config, double *cases) {
    const cJSON *workloads = member(written, KEY_WORKLOAD);
    if (!workloads)
        return refuse(reader, written->object, "\"workload\" is missing; `pmpp-bench list` names them");
    FOR_EACH_ITEM(workload, workloads) {
        if (config->sweep_count == CONFIG_MAX_SWEEPS)
            return refuse(reader, written->object, "a config has at most %d sweeps", CONFIG_MAX_SWEEPS);
        Sweep *sweep = APPEND(config->sweeps, config->sweep_count);
        if (!read_sweep(reader, written, workload, sweep) || !count_cases(reader, written, sweep, cases) ||
            !check_problems(reader, written, sweep))
            return false;
    }
    return read_nonempty(reader, workloads);
}

static bool read_config(Reader *reader, const cJSON *root, Config *config) {
    Written written = {.object = root};
    double cases = 0;
    if (cJSON_IsArray(root))
        return refuse(reader, root, "a config is an object: put a list of sweeps in {\"sweeps\": [...]}");
    if (!read_members(reader, root, keys, KEY_COUNT, written.shared.of))
        return false;
    const cJSON *sweeps = written.shared.of[KEY_SWEEPS];
    if (!sweeps)
        return add_sweeps(reader, &written, config, &cases);
    FOR_EACH_ITEM(sweep, sweeps) {
        written.object = sweep;
        if (!read_members(reader, sweep, keys, KEY_SWEEPS, written.own.of) ||
            !add_sweeps(reader, &written, config, &cases))
            return false;
    }
    return read_nonempty(reader, sweeps);
}

/* Takes over the document. */
static bool from_document(Document *document, const char *path, const char *folder, Config *config,
                          Error *error) {
    *config = (Config){.path = xstrdup(path)};
    Reader reader = {.folder = folder, .error = error};
    const bool read = read_config(&reader, document->root, config);
    if (read) {
        config->json = document->root;
        document->root = NULL;
    } else {
        document_blame(document, path, reader.blamed, error);
        config_free(config);
    }
    document_free(document);
    return read;
}

bool config_parse(const char *path, const char *bytes, size_t length, Config *config, Error *error) {
    *config = (Config){0};
    Document document;
    if (!document_parse(path, bytes, length, &document, error))
        return false;
    char *folder = path_folder(path);
    const bool read = from_document(&document, path, folder, config, error);
    free(folder);
    return read;
}

bool config_read(const char *path, Config *config, Error *error) {
    *config = (Config){0};
    Text content = {0};
    const bool read = file_read(path, CONFIG_MAX_BYTES, &content, error) &&
                      config_parse(path, content.data, content.length, config, error);
    text_free(&content);
    return read;
}

bool config_from_json(const cJSON *json, const char *folder, Config *config, Error *error) {
    Document document = {.root = json ? cJSON_Duplicate(json, true) : cJSON_CreateObject()};
    return from_document(&document, NULL, folder ? folder : ".", config, error);
}

void config_free(Config *config) {
    for (size_t i = 0; i < config->sweep_count; i++)
        sweep_free(&config->sweeps[i]);
    free(config->sweeps), free(config->path);
    cJSON_Delete(config->json);
    *config = (Config){0};
}
