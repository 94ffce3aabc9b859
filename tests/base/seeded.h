/* Random numbers for property tests, the same in every run. */
#ifndef TESTS_BASE_SEEDED_H
#define TESTS_BASE_SEEDED_H

#include "kernels/random.h"

typedef struct Seeded {
    uint64_t seed;
    int64_t drawn;
} Seeded;

static inline double draw_unit(Seeded *random) {
    return pb_random_unit(pb_mix(random->seed + 1), random->drawn++);
}

/* Both ends are included. */
static inline int64_t draw_between(Seeded *random, int64_t least, int64_t most) {
    return least + (int64_t)(draw_unit(random) * (double)(most - least + 1));
}

#endif
