/* A fast 64-bit hash, to notice that something changed. It is no defence against a forger. */
#ifndef BASE_HASH_H
#define BASE_HASH_H

#include "bench/base/error.h"

#include <stddef.h>
#include <stdint.h>

/* Each function mixes more data into `hash`, which should start at 0. */
uint64_t hash_bytes(uint64_t hash, const void *data, size_t length);
/* Another hash, which is several times quicker on megabytes. */
uint64_t hash_many_bytes(uint64_t hash, const void *data, size_t length);
/* `text` may be NULL, which hashes differently from an empty string. */
uint64_t hash_text(uint64_t hash, const char *text);
bool hash_file(uint64_t *hash, const char *path, Error *error);

#endif
