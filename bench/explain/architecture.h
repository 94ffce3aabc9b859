/* What a GPU architecture allows, and what the compiler makes of a kernel for it: all without a GPU. */
#ifndef EXPLAIN_ARCHITECTURE_H
#define EXPLAIN_ARCHITECTURE_H

#include "bench/base/text.h"
#include "bench/model/machine.h"

/* By "sm_90", "90", "9.0" or the name of a typical GPU, whose number of SMs it takes. `gpu` owns nothing. */
bool architecture_find(const char *name, DeviceInfo *gpu, Error *error);

/* What `nvcc -Xptxas -v` prints for the built-in variant with this symbol. */
bool architecture_compile(const char *workload, const char *symbol, int arch, Text *report, Error *error);

/* Reads the next kernel from such a report, and moves `*report` on. `*name` is the caller's to free. */
bool architecture_next_kernel(const char **report, char **name, PbResources *resources);

#endif
