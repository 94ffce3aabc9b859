#include "bench/base/hash.h"

#include "kernels/random.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

uint64_t hash_bytes(uint64_t hash, const void *data, size_t length) {
    hash = pb_mix(hash + length + 1);
    for (size_t done = 0; done < length; done += 8) {
        uint64_t word = 0;
        if (length - done >= 8)
            memcpy(&word, (const char *)data + done, 8);
        else
            memcpy(&word, (const char *)data + done, length - done);
        hash = pb_mix(hash ^ word) + 1;
    }
    return hash;
}

uint64_t hash_many_bytes(uint64_t hash, const void *data, size_t length) {
    /* Each step of one hash waits for the last, so several are kept, which the processor works on at once. */
    uint64_t lanes[] = {1, 2, 3, 4, 5, 6};
    const char *at = data;
    for (; length >= sizeof lanes; length -= sizeof lanes)
        for (size_t lane = 0; lane < sizeof lanes / sizeof *lanes; lane++, at += sizeof *lanes) {
            uint64_t word;
            memcpy(&word, at, sizeof word);
            lanes[lane] = pb_mix(lanes[lane] ^ word) + 1;
        }
    return hash_bytes(hash_bytes(hash, lanes, sizeof lanes), at, length);
}

uint64_t hash_text(uint64_t hash, const char *text) {
    return hash_bytes(hash, text, text ? strlen(text) + 1 : 0);
}

bool hash_file(uint64_t *hash, const char *path, Error *error) {
    FILE *file = fopen(path, "rbe");
    int failure = file ? 0 : errno;
    if (file) {
        char chunk[1 << 16];
        for (size_t count = sizeof chunk; count == sizeof chunk;) {
            count = fread(chunk, 1, sizeof chunk, file);
            *hash = hash_many_bytes(*hash, chunk, count);
        }
        failure = ferror(file) ? errno : 0;
        fclose(file);
    }
    return !failure || fail(error, EXIT_INPUT, "cannot read %s: %s", path, strerror(failure));
}
