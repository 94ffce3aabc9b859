/* Seeded inputs. Each value is a hash of its index, so that any number of threads gives the same array. */
#ifndef PB_RANDOM_H
#define PB_RANDOM_H

#include "kernels/workload.h"

/* The SplitMix64 finaliser: every bit of the result depends on every bit of `x`. */
static inline uint64_t pb_mix(uint64_t x) {
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9U;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebU;
    return x ^ (x >> 31);
}

/* The sequence that fills one buffer of one draw. */
static inline uint64_t pb_sequence(PbDraw draw, int buffer) {
    return pb_mix(pb_mix(draw.seed + 1) + 2 * (uint64_t)buffer + draw.second);
}

static inline uint64_t pb_random_bits(uint64_t sequence, int64_t index) {
    return pb_mix(sequence + (uint64_t)index * 0x9e3779b97f4a7c15U);
}

/* Uniform in [0, 1), with 53 random bits: rounded to float, it has a full mantissa at any magnitude. */
static inline double pb_random_unit(uint64_t sequence, int64_t index) {
    return (double)(int64_t)(pb_random_bits(sequence, index) >> 11) * 0x1p-53;
}

/* Loops over fewer elements than this stay on one thread. */
enum { PB_PARALLEL_FROM = 1 << 17 };

void pb_fill_bytes(uint8_t *data, int64_t count, uint64_t sequence);
void pb_fill_uniform(float *data, int64_t count, float low, float high, uint64_t sequence);

#endif
