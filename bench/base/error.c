#include "bench/base/error.h"

#include "bench/base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void error_set(Error *error, ExitStatus status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *message = text_vformat(format, arguments); /* an argument may be the old message */
    va_end(arguments);
    error->status = status;
    text_copy(error->message, sizeof error->message, message);
    free(message);
}

void error_prefix(Error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *prefix = text_vformat(format, arguments);
    va_end(arguments);
    error_set(error, error->status, "%s%s", prefix, error->message);
    free(prefix);
}

void notice(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *message = text_vformat(format, arguments);
    va_end(arguments);
    char *printable = text_printable(message);
    fprintf(stderr, "pmpp-bench: %s\n", printable);
    free(printable);
    free(message);
}
