// Stands in for cuRAND's host header. The numbers differ from cuRAND's, and have the same distributions. They
// are made on the host and uploaded, so that they count as a program's input.
#pragma once

#include <cuda_runtime.h>
#include <math.h>
#include <stdlib.h>

enum curandStatus { CURAND_STATUS_SUCCESS = 0, CURAND_STATUS_LAUNCH_FAILURE = 201 };
typedef curandStatus curandStatus_t;

enum curandRngType {
    CURAND_RNG_PSEUDO_DEFAULT = 100,
    CURAND_RNG_PSEUDO_XORWOW = 101,
    CURAND_RNG_PSEUDO_MRG32K3A = 121,
    CURAND_RNG_PSEUDO_MTGP32 = 141,
    CURAND_RNG_PSEUDO_MT19937 = 142,
    CURAND_RNG_PSEUDO_PHILOX4_32_10 = 161
};
typedef curandRngType curandRngType_t;

typedef struct curandGenerator_st {
    unsigned long long state;

    // Knuth's linear congruential generator, of which only the high bits are good.
    unsigned bits() {
        state = state * 6364136223846793005ULL + 1442695040888963407ULL;
        return static_cast<unsigned>(state >> 32);
    }

    double uniform() {
        return (bits() + 1.0) * 0x1p-32;
    }
} * curandGenerator_t;

inline curandStatus_t curandCreateGenerator(curandGenerator_t *generator, curandRngType_t) {
    *generator = new curandGenerator_st{0};
    return CURAND_STATUS_SUCCESS;
}

inline curandStatus_t curandDestroyGenerator(curandGenerator_t generator) {
    delete generator;
    return CURAND_STATUS_SUCCESS;
}

inline curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator,
                                                         unsigned long long seed) {
    generator->state = seed;
    return CURAND_STATUS_SUCCESS;
}

template <typename T, typename Draw>
curandStatus_t pb_curand_fill(T *device, size_t count, Draw draw) {
    T *host = static_cast<T *>(malloc(count * sizeof(T)));
    for (size_t i = 0; i < count; i++)
        host[i] = static_cast<T>(draw());
    const cudaError_t status = cudaMemcpy(device, host, count * sizeof(T), cudaMemcpyDefault);
    free(host);
    return status == cudaSuccess ? CURAND_STATUS_SUCCESS : CURAND_STATUS_LAUNCH_FAILURE;
}

inline curandStatus_t curandGenerate(curandGenerator_t generator, unsigned *output, size_t count) {
    return pb_curand_fill(output, count, [=] { return generator->bits(); });
}

inline curandStatus_t curandGenerateUniform(curandGenerator_t generator, float *output, size_t count) {
    return pb_curand_fill(output, count, [=] { return generator->uniform(); });
}

inline curandStatus_t curandGenerateUniformDouble(curandGenerator_t generator, double *output, size_t count) {
    return pb_curand_fill(output, count, [=] { return generator->uniform(); });
}

inline curandStatus_t curandGenerateNormal(curandGenerator_t generator, float *output, size_t count,
                                           float mean, float deviation) {
    return pb_curand_fill(output, count, [=] {
        return mean + deviation * sqrt(-2 * log(generator->uniform())) * cos(2 * M_PI * generator->uniform());
    });
}
