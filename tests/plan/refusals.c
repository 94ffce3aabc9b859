/* A mistake in a config is refused with its place and its cause. */
#include "tests/plan/configs.h"

static void assert_all_refused(const char *const (*cases)[2], int count) {
    for (int i = 0; i < count; i++)
        assert_refused(cases[i][0], cases[i][1]);
}

static void syntax(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {" // nothing", "c.json:1: the file is empty"},
        {"{workload: blur\r\n sizes: 1}", "c.json:2: expected a comma or }, but found sizes: 1}"},
        {"{\n sizes: [1,\n 2", "c.json:3: the file ends, and the [ of line 2 is not closed"},
        {"{\n'workload: blur}", "c.json:2: this text has no closing quotation mark"},
        {"{/* a", "no closing */"},
        {"{sizes: [1,,2]}", "expected a value"},
        {"{sizes: [1,024]}", "024 starts with a zero"},
        {"{workload = blur}", "expected a colon"},
        {"{workload: 'blur\\u0000x'}", "may not hold the character"},
        {"{input: 'C:\\Users'}", "write paths with /"},
        {"{workload: blur} {}", "nothing after the last bracket"},
        {"workload: blur", "JSON, which starts with {"},
        {"[{workload: blur}]", "put a list of sweeps in"},
    };
    assert_all_refused(cases, PB_COUNT(cases));
}

static void words(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"{}", "c.json:1: \"workload\" is missing"},
        {"{workload: blurr}", "workload: unknown workload \"blurr\": did you mean \"blur\"?"},
        {"{workload: blur,\n/*\n*/ blokcs: 1}",
         "c.json:3: blokcs: unknown key \"blokcs\": did you mean \"blocks\"?"},
        {"{workload: blur, sizes: 1,\n Size: 2}", "c.json:2: Size: the key \"sizes\" is given twice"},
        {"{workload: blur, variants: [naive, niave]}",
         "variants[1]: unknown blur variant \"niave\": did you mean \"naive\"?"},
        {"{workload: blur, params: {radios: 1}}", "did you mean \"radius\"?"},
        {"{workload: blur, params: {radius: 1, RADIUS: 2}}", "given twice"},
        {"{workload: matmul, params: {dtype: f16}}", "params.dtype: unknown dtype \"f16\""},
        {"{workload: blur, cache: hot}", "Valid: cold, warm"},
        {"{workload: blur, timing: {precison: 0.1}}", "timing.precison: unknown key"},
        {"{workload: blur, variants: {sorce: 'a.cu'}}", "did you mean \"source\"?"},
        {"{workload: blur, variants: {source: '.', name: a, Name: b}}", "given twice"},
        {"{workload: blur, variants: 'gone.cu'}", "variants: cannot find ./gone.cu"},
        {"{sweeps: [{workload: blur, sweeps: []}]}", "sweeps[0].sweeps: unknown key"},
    };
    assert_all_refused(cases, PB_COUNT(cases));
}

static void values(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"{sweeps: [{workload: blur},\n{workload: blur, sizes: [1,\n0]}]}",
         "c.json:3: sweeps[1].sizes[1]: expected a whole number of 1 or more, not 0"},
        {"{workload: blur, sizes: {width: 4}}", "\"height\" is missing"},
        {"{workload: blur, sizes: '256,256'}", "one number or several"},
        {"{workload: matmul, sizes: '2x3'}", "one each for m, n, k"},
        {"{workload: matmul, sizes: 3e6}", "sizes: the size m=3000000 n=3000000 k=3000000 overflows"},
        {"{workload: transpose, sizes: 1e9}", "overflows"},
        {"{workload: blur, blocks: [8, 16, 32]}", "one block or several"},
        {"{workload: blur, blocks: [[1, 1, 1, 1]]}", "up to three"},
        {"{workload: blur, blocks: {x: []}}", "blocks.x: the list is empty"},
        {"{workload: blur, params: {radius: -1}}", "params.radius: expected a whole number from 0 to"},
        {"{workload: blur, params: {channels: 2}}", "params: channels must be 1, 3 or 4"},
        {"{workload: stencil, params: {c0: '0,4'}}", "expected a number"},
        {"{workload: blur, energy: maybe}", "expected true or false"},
        {"{workload: blur, timing: {min_samples: 9, max_samples: 3}}", "more than max_samples"},
        {"{workload: vecadd, save_output: true}", "for a workload on pictures"},
        {"{workload: 3}", "expected a workload's name"},
        {"{workload: blur, sweeps: [{seed: 1}, {seed: 2}]}", "differ in \"seed\""},
    };
    assert_all_refused(cases, PB_COUNT(cases));
    static const char *const sizes[] = {
        "-1", "1.5",  "1e999",   "9007199254740993", "true",   "null",  "[]",     "[[]]",
        "''", "'4k'", "'1.000'", "'10,00'",          "'0x10'", "'nan'", "'2^-1'", "'2^99'"};
    for (int i = 0; i < PB_COUNT(sizes); i++) {
        char *json = text_format("{workload: vecadd, sizes: %s}", sizes[i]);
        assert_refused(json, "c.json:1: sizes");
        free(json);
    }
}

static void two_kernels_of_one_name(void **state) {
    (void)state;
    Error error;
    assert_true(folder_create("other", &error));
    write_text("a.cu", ""), write_text("other/a.cu", "");
    assert_refused("{workload: blur, variants: ['a.cu', 'other/a.cu']}", "both called \"a.cu\"");
}

static void assert_refused_with(const char *format, const char *piece, int times, const char *message) {
    Text filling = {0};
    for (int i = 1; i <= times; i++)
        text_add(&filling, piece, i);
    char *json = text_format(format, filling.data, filling.data, filling.data);
    assert_refused(json, message);
    free(json);
    text_free(&filling);
}

static void limits(void **state) {
    (void)state;
    assert_refused_with("{description: %s", "[", 100000, "nested deeper than the limit of 32");
    assert_refused_with("{workload: blur}%s", "%1024d", 4096, "larger than the limit of 4.0 MiB");
    assert_refused_with("{workload: blur, blocks: {x: [%s], y: [%s], z: [%s]}}", "%d,", 10000,
                        "limit of 100000 cases");
    assert_refused_with(
        "{workload: blur, variants: naive, sizes: [%s], blocks: [%s], params: {radius: [%s]}}", "%d,", 100,
        "comes to 1000000 cases");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(syntax), cmocka_unit_test(words),
        cmocka_unit_test(values), cmocka_unit_test(two_kernels_of_one_name),
        cmocka_unit_test(limits),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
