// Stands in for libwb, the library of the courses that go with the book, where a program's own copy is
// missing. Every array that it imports has one length, which is the first number of the standard input.
#pragma once

#include <assert.h>
#include <cuda_runtime.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <iostream>

#define wbLog(...) ((void)0)
#define wbTime_start(...) ((void)0)
#define wbTime_stop(...) ((void)0)
#define wbSolution(...) ((void)0)
#define wbAssert(condition) assert(condition)

typedef float wbReal_t;

struct wbArg_t {
    int count;
};

inline wbArg_t wbArg_read(int count, char **) {
    return wbArg_t{count};
}

inline char *wbArg_getInputFile(wbArg_t, int) {
    static char name[] = "input.raw";
    return name;
}

// `type` is "Real", "Integer" or "Text". The values are later replaced by the workload's.
inline void *wbImport(const char *, int *length, const char *type = "Real") {
    static int asked;
    if (asked == 0 && scanf("%d", &asked) != 1)
        exit(EXIT_FAILURE);
    *length = asked;
    void *data = malloc(asked * (type[0] == 'T' ? sizeof(char) : sizeof(float)));
    for (int i = 0; i < asked; i++)
        if (type[0] == 'T')
            static_cast<char *>(data)[i] = static_cast<char>('a' + i % 26);
        else if (type[0] == 'I')
            static_cast<int *>(data)[i] = i % 7;
        else
            static_cast<float *>(data)[i] = static_cast<float>(i % 7);
    return data;
}
