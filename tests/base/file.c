#include "bench/base/hash.h"
#include "tests/base/scratch.h"

#include <signal.h>
#include <sys/resource.h>

static void assert_holds(const char *path, const char *expected) {
    Text content = {0};
    Error error;
    assert_true(file_read(path, 100, &content, &error));
    assert_made(text_take(&content), expected);
}

static void reading_refuses_with_the_cause(void **state) {
    (void)state;
    Text content = {0};
    Error error;
    write_text("five", "12345");
    assert_true(file_read("five", 5, &content, &error));
    assert_false(file_read("five", 4, &content, &error));
    assert_contains(error.message, "five is larger than the limit of 4 bytes");
    assert_false(file_read("missing", 5, &content, &error));
    assert_contains(error.message, "cannot read missing: No such file");
    assert_false(file_read(".", 1 << 20, &content, &error));
    assert_contains(error.message, "Is a directory");
    assert_int_equal(error.status, EXIT_INPUT);
    text_free(&content);
}

static void a_failed_write_leaves_the_old_file_and_no_other(void **state) {
    (void)state;
    Error error;
    assert_true(folder_create("full", &error));
    write_text("full/kept", "old");
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, usual.rlim_max}), 0);
    const bool written = file_replace("full/kept", "much longer", 11, &error);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_false(written);
    assert_int_equal(error.status, EXIT_MACHINE);
    assert_holds("full/kept", "old");
    assert_int_equal(unlink("full/kept"), 0);
    assert_int_equal(rmdir("full"), 0);
}

static void links_are_written_through_and_never_followed_to_remove(void **state) {
    (void)state;
    Error error;
    assert_true(folder_create("a/b/c", &error));
    assert_true(folder_create("outside", &error));
    write_text("outside/file", "one");
    assert_int_equal(symlink("../outside", "a/folder"), 0);
    assert_int_equal(symlink("../outside/file", "a/file"), 0);
    write_text("a/file", "two");
    folder_remove("a");
    assert_false(file_exists("a"));
    assert_holds("outside/file", "two");
    assert_false(folder_create("outside/file/under", &error));
}

static void paths_split_and_join(void **state) {
    assert_made(path_join("a", "b"), "a/b");
    assert_made(path_join("a/", "b"), "a/b");
    assert_made(path_join("a", "/b"), "/b");
    assert_made(path_folder("a/b/c.cu"), "a/b");
    assert_made(path_folder("c.cu"), ".");
    assert_made(path_folder("/c.cu"), "/");
    assert_string_equal(path_name("a/b/c.cu"), "c.cu");
    char *here = path_absolute(*state), *expected = path_join(here, "not there");
    assert_made(path_absolute("not there"), expected);
    free(here), free(expected);
    assert_null(path_of_program("no program has this name"));
}

static void a_file_is_hashed_by_its_content(void **state) {
    (void)state;
    uint64_t hashes[3] = {0};
    Error error;
    write_text("x", "same"), write_text("y", "same"), write_text("z", "sane");
    assert_true(hash_file(&hashes[0], "x", &error) && hash_file(&hashes[1], "y", &error) &&
                hash_file(&hashes[2], "z", &error));
    assert_int_equal(hashes[0], hashes[1]);
    assert_int_not_equal(hashes[0], hashes[2]);
    assert_false(hash_file(&hashes[0], "missing", &error));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reading_refuses_with_the_cause),
        cmocka_unit_test(a_failed_write_leaves_the_old_file_and_no_other),
        cmocka_unit_test(links_are_written_through_and_never_followed_to_remove),
        cmocka_unit_test(paths_split_and_join),
        cmocka_unit_test(a_file_is_hashed_by_its_content),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
