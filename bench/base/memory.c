#include "bench/base/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *checked(void *data) {
    if (!data) {
        fputs("pmpp-bench: out of memory\n", stderr);
        abort();
    }
    return data;
}

void *xcalloc(size_t count, size_t size) {
    return checked(calloc(count ? count : 1, size));
}

void *xrealloc(void *data, size_t count, size_t size) {
    return checked(reallocarray(data, count ? count : 1, size));
}

char *xstrdup(const char *text) {
    return text ? checked(strdup(text)) : NULL;
}

void *array_grow(void *items, size_t count, size_t size) {
    if ((count & (count - 1)) == 0) /* the capacity is the next power of two, so it need not be stored */
        items = xrealloc(items, count ? 2 * count : 1, size);
    memset((char *)items + count * size, 0, size);
    return items;
}
