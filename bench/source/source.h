/* Users' .cu files, made into variants. */
#ifndef SOURCE_SOURCE_H
#define SOURCE_SOURCE_H

#include "bench/model/machine.h"
#include "bench/plan/config.h"

/* Replaces each variant that has a `source` by the variants that it stands for, and builds those for
 * `device`, in parallel and through the cache. With `device` NULL nothing is built. Sweeps may be split or
 * narrowed. Whatever is the matter with one file goes into its `compile_error`; false is for what stops them
 * all. */
bool sources_prepare(Config *config, const DeviceInfo *device, Error *error);

#endif
