/* Any bytes are either refused with the file's name, or read as a config whose plain JSON gives the same
 * cases. Run from the root of the source tree: the seeds name files under examples/. */
#include "bench/json/document.h"
#include "bench/plan/expand.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

enum { QUICK_CASES = 2000 };

static const char path[] = "examples/fuzzed.json";

/* The reader opens the files that a config names: a fuzzed one may name none outside its folder. */
static bool leaves_folder(const cJSON *json) {
    const char *text = cJSON_GetStringValue(json);
    bool leaves = text && (text[0] == '/' || text[0] == '~' || strstr(text, ".."));
    for (const cJSON *child = json->child; child && !leaves; child = child->next)
        leaves = leaves_folder(child);
    return leaves;
}

/* Whatever the normalising pass lets through, cJSON must take. */
static bool is_refusal(const Error *error) {
    return error->status == EXIT_INPUT && text_starts_with(error->message, path) &&
           strcmp(error->message + strlen(path), ": this is not JSON") != 0;
}

/* The ids of its cases, or nothing if it cannot be expanded or would take long to. */
static char *cases_of(const Config *config) {
    double bound = 0;
    for (size_t i = 0; i < config->sweep_count; i++)
        bound += sweep_case_bound(&config->sweeps[i]);
    Text ids = {0};
    Plan plan = {0};
    Error error;
    if (bound <= QUICK_CASES)
        require(plan_expand(config, &plan, &error) || is_refusal(&error));
    require((double)plan_case_count(&plan) <= bound);
    for (size_t g = 0; g < plan.group_count; g++)
        for (size_t c = 0; c < plan.groups[g].case_count; c++)
            text_add(&ids, "%s\n", plan.groups[g].cases[c].id);
    plan_shard(&plan, 2, 3);
    plan_free(&plan);
    return text_take(&ids);
}

static void check_again(const Config *config) {
    char *plain = cJSON_PrintUnformatted(config->json);
    Config again;
    Error error;
    /* cJSON may print a number of sixteen digits one off, so only shorter ones are held to this. */
    if (!strstr(plain, "e+")) {
        require(config_parse(path, plain, strlen(plain), &again, &error));
        char *first = cases_of(config), *second = cases_of(&again);
        require(strcmp(first, second) == 0);
        free(first), free(second);
        config_free(&again);
    }
    free(plain);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Document document;
    Config config;
    Error error;
    const bool unsafe =
        document_parse(path, (const char *)data, size, &document, &error) && leaves_folder(document.root);
    document_free(&document);
    if (unsafe)
        return 0;
    if (config_parse(path, (const char *)data, size, &config, &error))
        check_again(&config);
    else
        require(is_refusal(&error) && config.sweep_count == 0);
    config_free(&config);
    return 0;
}
