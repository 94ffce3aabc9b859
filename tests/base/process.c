#include "bench/base/process.h"
#include "tests/base/scratch.h"

static ProcessOutcome run_script(const char *script, double timeout_seconds) {
    char *const argv[] = {"sh", "-c", (char *)script, NULL};
    ProcessOutcome outcome;
    Error error;
    assert_true(process_run(argv, NULL, timeout_seconds, &outcome, &error));
    return outcome;
}

static void output_and_status_come_back(void **state) {
    (void)state;
    ProcessOutcome outcome = run_script("echo out; echo err >&2; exit 3", 60);
    assert_int_equal(outcome.status, 3);
    assert_false(outcome.timed_out);
    assert_made(text_take(&outcome.output), "out\nerr\n");
    outcome = run_script("kill -TERM $$", 60);
    assert_int_equal(outcome.status, 128 + 15);
    text_free(&outcome.output);
}

static void a_deadline_ends_the_program(void **state) {
    (void)state;
    ProcessOutcome outcome = run_script("sleep 50; echo finished", 0.05);
    assert_true(outcome.timed_out);
    assert_made(text_take(&outcome.output), "");
}

static void a_missing_program_is_the_machines_fault(void **state) {
    (void)state;
    ProcessOutcome outcome;
    Error error;
    assert_false(process_run((char *[]){"no program has this name", NULL}, NULL, 0, &outcome, &error));
    assert_int_equal(error.status, EXIT_MACHINE);
    assert_contains(error.message, "cannot run no program has this name");
}

static void a_shell_gives_back_any_quoted_word(void **state) {
    (void)state;
    const char *const words[] = {"plain.cu", "", "two words", "it's", "$HOME `id` \\ \" * ~ ;\n#"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        Text script = {0};
        text_add(&script, "printf %%s ");
        text_add_shell_word(&script, words[i]);
        ProcessOutcome outcome = run_script(script.data, 60);
        assert_made(text_take(&outcome.output), words[i]);
        text_free(&script);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(output_and_status_come_back),
        cmocka_unit_test(a_deadline_ends_the_program),
        cmocka_unit_test(a_missing_program_is_the_machines_fault),
        cmocka_unit_test(a_shell_gives_back_any_quoted_word),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
