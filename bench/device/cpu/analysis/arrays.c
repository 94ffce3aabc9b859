#include "bench/device/cpu/analysis/arrays.h"

#include "bench/base/memory.h"

#include <stdlib.h>
#include <string.h>

/* The number of arrays that start at or before the address. */
static size_t count_up_to(const Arrays *arrays, const void *address) {
    size_t low = 0, high = arrays->count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if ((uintptr_t)arrays->items[middle].base <= (uintptr_t)address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

Array *arrays_find(const Arrays *arrays, const void *address) {
    const size_t count = count_up_to(arrays, address);
    Array *array = count > 0 ? &arrays->items[count - 1] : NULL;
    return array && (uintptr_t)address - (uintptr_t)array->base < (uintptr_t)array->bytes ? array : NULL;
}

void arrays_remove(Arrays *arrays, const void *base) {
    const size_t count = count_up_to(arrays, base);
    if (count == 0 || arrays->items[count - 1].base != base)
        return;
    Array *array = &arrays->items[count - 1];
    free(array->name);
    free(array->states);
    memmove(array, array + 1, (arrays->count-- - count) * sizeof *array);
}

void arrays_add(Arrays *arrays, const void *base, int64_t bytes, const char *name, int fill) {
    arrays_remove(arrays, base);
    const size_t at = count_up_to(arrays, base);
    arrays->items = xrealloc(arrays->items, arrays->count + 1, sizeof(Array));
    memmove(&arrays->items[at + 1], &arrays->items[at], (arrays->count++ - at) * sizeof(Array));
    arrays->items[at] =
        (Array){.base = base, .bytes = bytes, .name = xstrdup(name), .fill = fill, .all_set = fill < 0};
}

void arrays_free(Arrays *arrays) {
    for (size_t i = 0; i < arrays->count; i++) {
        free(arrays->items[i].name);
        free(arrays->items[i].states);
    }
    free(arrays->items);
    *arrays = (Arrays){0};
}

int64_t array_clip(const Array *array, const void *address, int64_t bytes) {
    const int64_t left = array->base + array->bytes - (const unsigned char *)address;
    return bytes < left ? bytes : left;
}

static unsigned char *states_at(Array *array, const void *address) {
    if (!array->states) {
        array->states = xcalloc((size_t)array->bytes, 1);
        if (array->all_set)
            memset(array->states, BYTE_SET, (size_t)array->bytes);
    }
    return array->states + ((const unsigned char *)address - array->base);
}

void array_set_states(Array *array, const void *address, int64_t bytes, int state) {
    bytes = array_clip(array, address, bytes);
    if (state == BYTE_SET && (bytes == array->bytes || (!array->states && array->all_set))) {
        free(array->states);
        array->states = NULL;
        array->all_set = true;
    } else if (bytes > 0) {
        memset(states_at(array, address), state, (size_t)bytes);
    }
}

void arrays_copy_states(Arrays *arrays, const void *to, const void *from, int64_t bytes) {
    Array *target = arrays_find(arrays, to), *source = arrays_find(arrays, from);
    if (!target || bytes <= 0)
        return;
    target->partly_copied = true;
    if (!source || (!source->states && source->all_set)) {
        array_set_states(target, to, bytes, BYTE_SET);
        return;
    }
    bytes = array_clip(source, from, array_clip(target, to, bytes));
    const unsigned char *states = states_at(source, from);
    memmove(states_at(target, to), states, (size_t)bytes);
}
