// Stands in for the header of NVIDIA's samples that reads options, where a program's own copy is missing. No
// option is ever given.
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <fstream>
#include <string>

#ifndef EXIT_WAIVED
#define EXIT_WAIVED 2
#endif

inline bool checkCmdLineFlag(int, const char **, const char *) {
    return false;
}

inline int getCmdLineArgumentInt(int, const char **, const char *) {
    return 0;
}

inline float getCmdLineArgumentFloat(int, const char **, const char *) {
    return 0;
}

inline bool getCmdLineArgumentString(int, const char **, const char *, char **value) {
    *value = nullptr;
    return false;
}
