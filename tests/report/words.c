/* Numbers as they are shown, and users' text in each syntax. */
#include "bench/report/escape.h"
#include "bench/report/format.h"
#include "bench/report/plot/drawing.h"
#include "tests/unit.h"

#include <math.h>

static void assert_adds(void (*add)(Text *, const char *), const char *words, const char *expected) {
    Text text = {0};
    add(&text, words);
    assert_string_equal(text.data ? text.data : "", expected);
    text_free(&text);
}

static void numbers_keep_three_digits(void **state) {
    (void)state;
    assert_string_equal(format_number(0.04123).text, "0.0412");
    assert_string_equal(format_number(9.996).text, "10.0");
    assert_string_equal(format_number(99.96).text, "100");
    assert_string_equal(format_number(-52340.4).text, "-52,340");
    assert_string_equal(format_time(999.4).text, "999 µs");
    assert_string_equal(format_time(999.6).text, "1.00 ms");
    assert_string_equal(format_time(3.1e6).text, "3.10 s");
    assert_string_equal(format_gflops(52340).text, "52.3 TFLOP/s");
    assert_string_equal(format_percent(0.0042).text, "0.4%");
    assert_string_equal(format_percent(1e-6).text, "<0.1%");
    assert_string_equal(format_ratio(0.0243).text, "0.024×");
    assert_string_equal(format_ratio(1.044).text, "1.04×");
    assert_string_equal(format_time(NAN).text, "");
    assert_string_equal(format_ratio(INFINITY).text, "");
}

static void csv_fields_are_quoted_and_never_formulas(void **state) {
    (void)state;
    assert_adds(text_add_csv_field, "plain words", "plain words");
    assert_adds(text_add_csv_field, "a,\"b\"\nc", "\"a,\"\"b\"\"\nc\"");
    assert_adds(text_add_csv_field, "=1+1", "\"'=1+1\"");
    assert_adds(text_add_csv_field, " @SUM(A1)", "\"' @SUM(A1)\"");
    assert_adds(text_add_csv_field, "-2", "\"'-2\"");
    assert_adds(text_add_csv_field, NULL, "");
}

static void markup_stays_text(void **state) {
    (void)state;
    assert_adds(text_add_xml, "<a b='c'>\"&\x01\xff", "&lt;a b=&#39;c&#39;&gt;&quot;&amp;??");
    assert_adds(text_add_markdown, "my_blur | _x_\n[y](z)", "my_blur \\| \\_x\\_ \\[y\\](z)");
    assert_adds(text_add_markdown, "1. first", "1\\. first");
    assert_adds(text_add_markdown, "1.5 - 2", "1.5 - 2");
    assert_adds(text_add_markdown_block, "a\n```", "````\na\n```\n````\n");
}

static void file_names_are_plain_and_distinct(void **state) {
    (void)state;
    assert_string_equal(format_file_name("blur/my_1.cu/76x62/radius=1").text, "blur-my_1.cu-76x62-radius-1");
    assert_string_not_equal(format_file_name("a/é").text, format_file_name("a/è").text);
    assert_null(strpbrk(format_file_name("../../x").text, "/"));
    assert_true(format_file_name(".hidden").text[0] != '.');
}

static void long_text_is_wrapped_or_shortened_by_characters(void **state) {
    (void)state;
    Text text = {0};
    text_add_wrapped(&text, "µµµ µµµ unbreakable x", 3, 2, 10);
    assert_string_equal(text.data, "µµµ µµµ\n  unbreakable\n  x\n");
    text_free(&text);
    assert_string_equal(format_shortened("ééééé-alice.cu", 9).text, "éééé…e.cu");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_keep_three_digits),
        cmocka_unit_test(csv_fields_are_quoted_and_never_formulas),
        cmocka_unit_test(markup_stays_text),
        cmocka_unit_test(file_names_are_plain_and_distinct),
        cmocka_unit_test(long_text_is_wrapped_or_shortened_by_characters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
