/* The arrays were written by NumPy itself: see arrays/make.py. */
#include "bench/declared/npy.h"
#include "tests/base/scratch.h"

static bool read_array(const char *name, NpyArray *array, Error *error) {
    char *path = text_format("%s/tests/declared/arrays/%s.npy", getenv("SOURCE_ROOT"), name);
    const bool read = npy_read(path, array, error);
    free(path);
    return read;
}

static void every_form_gives_the_same_numbers(void **state) {
    (void)state;
    static const char *const names[] = {"f2", "f4-big-endian", "f8-fortran", "i1", "i8-version-2", "u2"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        NpyArray array;
        Error error;
        assert_true(read_array(names[i], &array, &error));
        assert_true(array.rank == 3 && array.shape[0] == 2 && array.shape[2] == 4 && array.count == 24);
        for (int index = 0; index < 24; index++)
            assert_true(npy_at(&array, index) == index - (*names[i] == 'u' ? 0 : 5));
        npy_free(&array);
    }
}

static void other_files_are_refused(void **state) {
    (void)state;
    NpyArray whole, array;
    Error error;
    assert_false(read_array("complex", &array, &error));
    assert_contains(error.message, "complex.npy: its type is not");
    assert_true(read_array("i1", &whole, &error));
    for (size_t length = 0; length < whole.file.length; length++) {
        write_bytes("cut.npy", whole.file.data, length);
        assert_false(npy_read("cut.npy", &array, &error));
        assert_contains(error.message, length < 12 ? "not a .npy file" : "cut short");
        unlink("cut.npy");
    }
    npy_free(&whole);
    write_text("several.npz", "PK\3\4");
    assert_false(npy_read("several.npz", &array, &error));
    assert_contains(error.message, "save each array");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_gives_the_same_numbers),
        cmocka_unit_test(other_files_are_refused),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
