#include "kernels/random.h"

#include <string.h>

void pb_fill_bytes(uint8_t *data, int64_t count, uint64_t sequence) {
    const int64_t words = count / 8;
#pragma omp parallel for if (words >= PB_PARALLEL_FROM)
    for (int64_t i = 0; i < words; i++) {
        const uint64_t bits = pb_random_bits(sequence, i);
        memcpy(data + 8 * i, &bits, 8);
    }
    const uint64_t tail = pb_random_bits(sequence, words);
    memcpy(data + 8 * words, &tail, (size_t)(count % 8));
}

void pb_fill_uniform(float *data, int64_t count, float low, float high, uint64_t sequence) {
#pragma omp parallel for if (count >= PB_PARALLEL_FROM)
    for (int64_t i = 0; i < count; i++)
        data[i] = (float)(low + ((double)high - low) * pb_random_unit(sequence, i));
}
