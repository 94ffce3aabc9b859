#include "reference/sort.h"

#include <stdlib.h>

enum { PARTS = 32, THREADS_PAY_FROM = 1 << 20 /* keys */ };

/* A stable counting sort by one byte of each key. The keys are cut into parts, which threads can take side by
 * side: among the keys with one byte, those of a part come after those of the parts before it. */
static void sort_by_byte(PbKeyKind kind, int shift, const uint32_t *from, uint32_t *to, int64_t n) {
    int64_t next[PARTS][256] = {{0}};
#pragma omp parallel for if (n >= THREADS_PAY_FROM)
    for (int part = 0; part < PARTS; part++)
        for (int64_t i = n * part / PARTS; i < n * (part + 1) / PARTS; i++)
            next[part][pb_key_order(kind, from[i]) >> shift & 255]++;
    int64_t place = 0;
    for (int byte = 0; byte < 256; byte++)
        for (int part = 0; part < PARTS; part++) {
            const int64_t count = next[part][byte];
            next[part][byte] = place;
            place += count;
        }
#pragma omp parallel for if (n >= THREADS_PAY_FROM)
    for (int part = 0; part < PARTS; part++)
        for (int64_t i = n * part / PARTS; i < n * (part + 1) / PARTS; i++)
            to[next[part][pb_key_order(kind, from[i]) >> shift & 255]++] = from[i];
}

bool pb_reference_sort(PbKeyKind kind, uint32_t *keys, int64_t n) {
    uint32_t *spare = calloc((size_t)n, sizeof *spare);
    if (!spare)
        return false;
    for (int shift = 0; shift < 32; shift += 16) {
        sort_by_byte(kind, shift, keys, spare, n);
        sort_by_byte(kind, shift + 8, spare, keys, n);
    }
    free(spare);
    return true;
}
