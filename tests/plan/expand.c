/* Expansion, filters and shards, on a workload of the test's own so that the built-in ladders may change. */
#include "bench/base/memory.h"
#include "tests/base/seeded.h"
#include "tests/plan/configs.h"

static PbCost cost(const PbWorkload *self, const PbProblem *problem) {
    (void)self;
    return (PbCost){.bytes = 1e9 * (double)problem->size[0]};
}

static const char *const modes[] = {"a", "b", NULL};
static const PbParam mode = {.name = "mode", .kind = PB_CHOICE, .choices = modes};
static const PbVariant rows[] = {{.name = "any"},
                                 {.name = "own", .flags = PB_OWN_BLOCK},
                                 {.name = "both", .when = "mode=a"},
                                 {.name = "both", .when = "mode=b", .flags = PB_OWN_BLOCK},
                                 {.name = "only", .when = "mode=a"}};
static const PbWorkload toy = {.name = "toy",
                               .size_count = 1,
                               .size_keys = {"n"},
                               .param_count = 1,
                               .params = &mode,
                               .variant_count = PB_COUNT(rows),
                               .variants = rows,
                               .cost = cost};

static Sweep *add_sweep(Config *config, bool variants_given) {
    Sweep *sweep = APPEND(config->sweeps, config->sweep_count);
    *sweep = (Sweep){.workload = &toy, .variants_given = variants_given, .settings = settings_default()};
    for (int row = 0; row < PB_COUNT(rows); row++)
        *APPEND(sweep->variants, sweep->variant_count) = variant_from_table(&toy, row);
    *APPEND(sweep->params[0].values, sweep->params[0].count) = (PbValue){0, "a"};
    *APPEND(sweep->params[0].values, sweep->params[0].count) = (PbValue){1, "b"};
    return sweep;
}

static Plan expand(const Config *config) {
    Plan plan;
    Error error;
    if (!plan_expand(config, &plan, &error))
        fail_msg("%s", error.message);
    return plan;
}

static char *worked_cases(bool variants_given, const char *const *globs, size_t count) {
    Config config = {0};
    Sweep *sweep = add_sweep(&config, variants_given);
    *APPEND(sweep->sizes, sweep->size_count) = (Size){{5}};
    *APPEND(sweep->blocks, sweep->block_count) = (PbDim3){1, 1, 1};
    *APPEND(sweep->blocks, sweep->block_count) = (PbDim3){32, 32, 2};
    Plan plan = expand(&config);
    plan_filter(&plan, globs, count);
    char *text = plan_text(&plan);
    plan_free(&plan);
    config_free(&config);
    return text;
}

static void rows_apply_by_their_condition(void **state) {
    (void)state;
    assert_made(worked_cases(false, (const char *[]){"*mode=b*"}, 1),
                "toy/any/5/mode=b/1x1x1 toy/any/5/mode=b/32x32x2 toy/own/5/mode=b toy/both/5/mode=b ");
    assert_made(
        worked_cases(true, (const char *[]){"*/only/*/1x1x1", "*/both/*b"}, 2),
        "toy/only/5/mode=a/1x1x1 toy/both/5/mode=b toy/only/5/mode=b/1x1x1[only runs only with mode=a] ");
    assert_made(worked_cases(true, (const char *[]){"any"}, 1), "");
}

enum { SIZES = 12, BLOCKS = 5 };

/* Sweeps that overlap and repeat themselves. `met` marks the pairs of a size and a block that they hold. */
static Config draw_config(uint64_t seed, bool met[SIZES + 1][BLOCKS + 1]) {
    Seeded random = {seed, 0};
    Config config = {0};
    for (int64_t sweeps = draw_between(&random, 1, 4); sweeps > 0; sweeps--) {
        Sweep *sweep = add_sweep(&config, false);
        for (int64_t i = draw_between(&random, 1, 6); i > 0; i--)
            *APPEND(sweep->sizes, sweep->size_count) = (Size){{draw_between(&random, 1, SIZES)}};
        for (int64_t i = draw_between(&random, 1, 4); i > 0; i--)
            *APPEND(sweep->blocks, sweep->block_count) = (PbDim3){draw_between(&random, 1, BLOCKS), 1, 1};
        for (size_t s = 0; s < sweep->size_count; s++)
            for (size_t b = 0; b < sweep->block_count; b++)
                met[sweep->sizes[s].value[0]][0] = met[sweep->sizes[s].value[0]][sweep->blocks[b].x] = true;
    }
    return config;
}

static int occurrences(const char *text, const char *id) {
    int count = 0;
    for (; text && (text = strstr(text, id)); text++)
        count += text[strlen(id)] == ' ';
    return count;
}

static void each_case_comes_once_and_no_other_does(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 200; seed++) {
        bool met[SIZES + 1][BLOCKS + 1] = {{false}};
        Config config = draw_config(seed, met);
        Plan plan = expand(&config);
        size_t groups = 0, cases = 0;
        for (int size = 1; size <= SIZES; size++)
            for (int block = 0; block <= BLOCKS; block++) {
                groups += block == 0 && met[size][0] ? 2 : 0;
                cases += !met[size][block] ? 0
                         : block == 0      ? 3
                                           : 4; /* rows with a block of their own, and without */
            }
        assert_int_equal(plan.group_count, groups);
        assert_int_equal(plan_case_count(&plan), cases);
        char *text = plan_text(&plan);
        for (const Group *group = plan.groups; group < plan.groups + plan.group_count; group++)
            for (const Case *entry = group->cases; entry < group->cases + group->case_count; entry++)
                assert_true(met[group->problem.size[0]][entry->block.x] && occurrences(text, entry->id) == 1);
        free(text);
        plan_free(&plan);
        config_free(&config);
    }
}

static void shards_part_the_plan_into_whole_groups(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 60; seed++) {
        bool met[SIZES + 1][BLOCKS + 1];
        Config config = draw_config(seed, met);
        Plan whole = expand(&config);
        const int count = 1 + (int)seed % 7;
        Text groups = {0};
        size_t cases = 0;
        for (int index = 1; index <= count; index++) {
            Plan shard = expand(&config);
            plan_shard(&shard, index, count);
            assert_int_equal(shard.group_count > 0, (size_t)index <= whole.group_count);
            for (size_t g = 0; g < shard.group_count; g++)
                text_add(&groups, "%s ", shard.groups[g].id);
            cases += plan_case_count(&shard);
            plan_free(&shard);
        }
        assert_int_equal(cases, plan_case_count(&whole));
        for (size_t g = 0; g < whole.group_count; g++)
            assert_int_equal(occurrences(groups.data, whole.groups[g].id), 1);
        text_free(&groups);
        plan_free(&whole);
        config_free(&config);
    }
}

static void shards_are_balanced_by_cost_and_not_by_count(void **state) {
    (void)state;
    static const char json[] =
        "{workload: vecadd, variants: naive, blocks: 256, sizes: [1e9, 2e9, 9e9, 3e9, 2.5e9]}";
    Config config;
    Plan plan;
    expand_bytes(json, strlen(json), &config, &plan);
    plan_shard(&plan, 1, 2);
    assert_made(plan_text(&plan), "vecadd/naive/9000000000/256x1x1 ");
    plan_free(&plan);
    config_free(&config);
}

static void the_most_cases_that_a_config_may_have(void **state) {
    (void)state;
    Text json = {0};
    text_add(&json, "{workload: vecadd, variants: naive, blocks: 256, sizes: [");
    for (int size = 1; size <= CONFIG_MAX_CASES; size++)
        text_add(&json, "%d,", size);
    text_add(&json, "]}");
    Config config;
    Plan plan;
    expand_bytes(json.data, json.length, &config, &plan);
    assert_int_equal(plan_case_count(&plan), CONFIG_MAX_CASES);
    plan_shard(&plan, 3, 1000);
    assert_in_range(plan_case_count(&plan), 99, 101);
    plan_free(&plan);
    config_free(&config);
    text_free(&json);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_apply_by_their_condition),
        cmocka_unit_test(each_case_comes_once_and_no_other_does),
        cmocka_unit_test(shards_part_the_plan_into_whole_groups),
        cmocka_unit_test(shards_are_balanced_by_cost_and_not_by_count),
        cmocka_unit_test(the_most_cases_that_a_config_may_have),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
