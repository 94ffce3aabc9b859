/* A program's arrays in device memory, and which of their bytes have been set. */
#ifndef DEVICE_CPU_ARRAYS_H
#define DEVICE_CPU_ARRAYS_H

#include "bench/device/cpu/analysis/checker.h"

/* A byte's state is one of these, or else TAINTED plus the index of the suspect that its value depends on. */
enum { BYTE_UNSET, BYTE_SET, BYTE_TAINTED };

typedef struct Array {
    const unsigned char *base;
    int64_t bytes;
    char *name;
    int fill;              /* as given to checker_add_array */
    bool partly_copied;    /* whether the host has set any of its bytes, and so meant it to hold data */
    bool all_set;          /* the state of every byte, while `states` is NULL */
    unsigned char *states; /* one for each byte */

    bool was_loaded, was_written; /* by the launch that is being checked */
    /* While an iteration is under way (see iteration.h): whether its launch loads the array, and whether the
     * array's values depend for now on the order of threads. */
    bool feeds_iteration, is_unsettled;
} Array;

/* The arrays, sorted by address. {0} is an empty list. */
typedef struct Arrays {
    Array *items;
    size_t count;
} Arrays;

void arrays_add(Arrays *arrays, const void *base, int64_t bytes, const char *name, int fill);
void arrays_remove(Arrays *arrays, const void *base);
void arrays_free(Arrays *arrays);

/* Returns the array that contains the address, or NULL. */
Array *arrays_find(const Arrays *arrays, const void *address);

static inline int array_state(const Array *array, const unsigned char *address) {
    return array->states ? array->states[address - array->base] : array->all_set ? BYTE_SET : BYTE_UNSET;
}

/* How many of the bytes from `address` on lie in the array. */
int64_t array_clip(const Array *array, const void *address, int64_t bytes);

/* Bytes beyond the array's end are ignored. */
void array_set_states(Array *array, const void *address, int64_t bytes, int state);

/* Copies the states of bytes that have been copied. Bytes from outside every array count as set. */
void arrays_copy_states(Arrays *arrays, const void *to, const void *from, int64_t bytes);

#endif
