// What every FP32 rung is given.
#pragma once

#include "kernels/kernel.cuh"
#include "kernels/matmul/matmul.h"

// Launches kernel(A, B, C, m, n, k) with the geometry that its plan returned.
inline bool matmul_launch(const PbLaunch *launch, PbMessage *why,
                          void (*kernel)(const float *, const float *, float *, int64_t, int64_t, int64_t)) {
    const int64_t *size = launch->problem->size;
    return pb_launch(launch, why, kernel, pb_buffer<const float>(launch, MATMUL_A),
                     pb_buffer<const float>(launch, MATMUL_B), pb_buffer<float>(launch, MATMUL_C),
                     size[MATMUL_M], size[MATMUL_N], size[MATMUL_K]);
}
