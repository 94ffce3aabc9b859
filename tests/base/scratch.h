/* A folder of a test's own, as cmocka's set-up and tear-down of a group. Tests run inside it. */
#ifndef TESTS_BASE_SCRATCH_H
#define TESTS_BASE_SCRATCH_H

#include "bench/base/file.h"
#include "tests/unit.h"

#include <stdlib.h>
#include <unistd.h>

static inline int scratch_enter(void **state) {
    Error error;
    *state = folder_create_temporary(&error);
    return *state ? chdir(*state) : -1;
}

static inline int scratch_leave(void **state) {
    folder_remove(*state);
    free(*state);
    return 0;
}

static inline void write_bytes(const char *path, const void *bytes, size_t length) {
    Error error;
    if (!file_replace(path, bytes, length, &error))
        fail_msg("%s", error.message);
}

static inline void write_text(const char *path, const char *text) {
    write_bytes(path, text, strlen(text));
}

/* Frees `made`. */
static inline void assert_made(char *made, const char *expected) {
    assert_string_equal(made, expected);
    free(made);
}

#endif
