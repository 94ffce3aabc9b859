/* A fingerprint covers all that decides a case's result: --resume keeps a result while it stays the same. */
#ifndef RUN_FINGERPRINT_H
#define RUN_FINGERPRINT_H

#include "bench/run/protocol.h"

/* Built up in three steps, so that what many cases share is hashed once. */
uint64_t fingerprint_of_run(const DeviceInfo *device, RunMode mode);
uint64_t fingerprint_of_group(uint64_t run, const Group *group);
char *fingerprint_of_case(uint64_t group, const Case *entry);

#endif
