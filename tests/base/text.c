#include "bench/base/hash.h"
#include "bench/base/memory.h"
#include "tests/base/scratch.h"

static void text_grows_past_any_fixed_buffer(void **state) {
    (void)state;
    Text text = {0};
    for (int width = 250; width < 260; width++)
        text_add(&text, "%*d", width, width);
    assert_int_equal(text.length, 2545);
    assert_int_equal(strlen(text.data), 2545);
    assert_true(text_ends_with(text.data, " 259"));
    text_free(&text);
    assert_made(text_take(&text), "");
}

static void counts_and_sizes_read_well(void **state) {
    (void)state;
    const int64_t counts[] = {0, 999, 1000, -123, -1234, INT64_MIN};
    const double sizes[] = {1023, 1024, 1.5 * (1 << 30), 200 << 20};
    Text text = {0};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
        text_add_count(&text, counts[i]), text_add(&text, " ");
    assert_made(text_take(&text), "0 999 1,000 -123 -1,234 -9,223,372,036,854,775,808 ");
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
        text_add_byte_size(&text, sizes[i]), text_add(&text, "|");
    assert_made(text_take(&text), "1023 bytes|1.0 KiB|1.5 GiB|200 MiB|");
}

static void a_copy_never_ends_in_half_a_character(void **state) {
    (void)state;
    char copy[5];
    text_copy(copy, sizeof copy, "ab\u20AC");
    assert_string_equal(copy, "ab");
    text_copy(copy, sizeof copy, "a\u20ACb");
    assert_string_equal(copy, "a\u20AC");
}

static void only_printable_text_survives(void **state) {
    (void)state;
    assert_made(text_printable("a\tb\n\u00E9\U0001F600"), "a\tb\n\u00E9\U0001F600");
    assert_made(text_printable("\x1B[1m\r\x7F"), "?[1m??");
    assert_made(text_printable("\xC0\x80 \xED\xA0\x80 \xC2\x9B \xE2\x82"), "?? ??? ?? ??");
}

static void the_nearest_word_must_be_near(void **state) {
    (void)state;
    const char *const words[] = {"blocks", "sizes", "variants"};
    assert_string_equal(text_nearest("blokcs", words, 3), "blocks");
    assert_string_equal(text_nearest("VARIENTS", words, 3), "variants");
    assert_null(text_nearest("colour", words, 3));
    assert_null(text_nearest("sizes", words, 0));
}

static void a_message_may_be_built_from_itself(void **state) {
    (void)state;
    Error error;
    assert_false(fail(&error, EXIT_MACHINE, "disk %s", "full"));
    error_prefix(&error, "%s: ", "out");
    assert_string_equal(error.message, "out: disk full");
    assert_int_equal(error.status, EXIT_MACHINE);
    error_prefix(&error, "%*s", 5000, "");
    assert_int_equal(strlen(error.message), sizeof error.message - 1);
    char *slot = xstrdup("a");
    text_set(&slot, "%s%s", slot, slot);
    assert_made(slot, "aa");
}

static void appended_items_start_zeroed_and_stay(void **state) {
    (void)state;
    size_t *items = NULL, count = 0;
    while (count < 1000) {
        size_t *item = APPEND(items, count);
        assert_int_equal(*item, 0);
        *item = count;
    }
    for (size_t i = 0; i < count; i++)
        assert_int_equal(items[i], i + 1);
    free(items);
}

static void a_hash_sees_every_bit_and_every_boundary(void **state) {
    (void)state;
    char bytes[19] = {0};
    const uint64_t zeros = hash_bytes(0, bytes, sizeof bytes);
    for (size_t bit = 0; bit < 8 * sizeof bytes; bit++) {
        bytes[bit / 8] = (char)(1 << bit % 8);
        assert_int_not_equal(hash_bytes(0, bytes, sizeof bytes), zeros);
        bytes[bit / 8] = 0;
    }
    assert_int_not_equal(hash_bytes(0, bytes, sizeof bytes - 1), zeros);
    assert_int_not_equal(hash_text(hash_text(0, "ab"), "c"), hash_text(hash_text(0, "a"), "bc"));
    assert_int_not_equal(hash_text(0, NULL), hash_text(0, ""));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_grows_past_any_fixed_buffer),
        cmocka_unit_test(counts_and_sizes_read_well),
        cmocka_unit_test(a_copy_never_ends_in_half_a_character),
        cmocka_unit_test(only_printable_text_survives),
        cmocka_unit_test(the_nearest_word_must_be_near),
        cmocka_unit_test(a_message_may_be_built_from_itself),
        cmocka_unit_test(appended_items_start_zeroed_and_stay),
        cmocka_unit_test(a_hash_sees_every_bit_and_every_boundary),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
