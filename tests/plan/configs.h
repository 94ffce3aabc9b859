/* Configs for tests. The reader takes single quotes, which keeps them legible in C. */
#ifndef TESTS_PLAN_CONFIGS_H
#define TESTS_PLAN_CONFIGS_H

#include "bench/plan/expand.h"
#include "tests/base/scratch.h"

static inline void expand_bytes(const char *bytes, size_t length, Config *config, Plan *plan) {
    Error error;
    *plan = (Plan){0};
    if (!config_parse("c.json", bytes, length, config, &error) || !plan_expand(config, plan, &error))
        fail_msg("%s\nin %.300s", error.message, bytes);
}

/* The ids, each followed by any reason to skip it in brackets, and by a space. */
static inline char *plan_text(const Plan *plan) {
    Text text = {0};
    for (size_t g = 0; g < plan->group_count; g++)
        for (size_t c = 0; c < plan->groups[g].case_count; c++) {
            const Case *entry = &plan->groups[g].cases[c];
            text_add(&text, entry->skip_reason ? "%s[%s] " : "%s ", entry->id, entry->skip_reason);
        }
    return text_take(&text);
}

static inline char *cases_of_bytes(const char *bytes, size_t length) {
    Config config;
    Plan plan;
    expand_bytes(bytes, length, &config, &plan);
    char *text = plan_text(&plan);
    plan_free(&plan);
    config_free(&config);
    return text;
}

static inline char *cases_of(const char *json) {
    return cases_of_bytes(json, strlen(json));
}

static inline void assert_refused(const char *json, const char *message) {
    Config config;
    Plan plan;
    Error error;
    write_text("c.json", json);
    if (config_read("c.json", &config, &error) && plan_expand(&config, &plan, &error))
        fail_msg("this was not refused: %.300s", json);
    assert_int_equal(error.status, EXIT_INPUT);
    assert_contains(error.message, message);
    config_free(&config);
    unlink("c.json");
}

#endif
