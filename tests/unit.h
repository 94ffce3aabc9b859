/* cmocka, with the headers that it needs before it. */
#ifndef TESTS_UNIT_H
#define TESTS_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#pragma push_macro("fail")
#undef fail
#include <cmocka.h>
#undef fail /* the harness has a fail() of its own */
#pragma pop_macro("fail")

#undef fail_msg
#define fail_msg(...) (print_error(__VA_ARGS__), print_error("\n"), _fail(__FILE__, __LINE__))

#define assert_contains(text, part)                                                                          \
    do {                                                                                                     \
        const char *whole_ = (text);                                                                         \
        if (!whole_ || !strstr(whole_, part))                                                                \
            fail_msg("\"%s\" is not in \"%s\"", part, whole_ ? whole_ : "(null)");                           \
    } while (0)

#endif
