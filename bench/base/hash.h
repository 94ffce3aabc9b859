/* A fast 64-bit hash, to notice that something changed. It is no defence against a forger. */
#ifndef BASE_HASH_H
#define BASE_HASH_H

#include "bench/base/error.h"

#include <stddef.h>
#include <stdint.h>

/* Each takes the hash so far, 0 at first. */
uint64_t hash_bytes(uint64_t hash, const void *data, size_t length);
/* NULL counts as a text of its own. */
uint64_t hash_text(uint64_t hash, const char *text);
bool hash_file(uint64_t *hash, const char *path, Error *error);

#endif
