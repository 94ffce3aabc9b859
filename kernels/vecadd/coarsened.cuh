// The kernel of `coarsened`, which is also what `tuned` runs on buffers that are not aligned to 16 bytes.
#pragma once

#include "kernels/kernel.cuh"
#include "kernels/vecadd/vecadd.h"

namespace {

template <int threads>
__global__ void __launch_bounds__(threads)
    vecadd_coarsened(const float *a, const float *b, float *c, int64_t n) {
    const int64_t first = int64_t{blockIdx.x} * (4 * threads) + threadIdx.x;
    float from_a[4];
    float from_b[4];
#pragma unroll
    for (int k = 0; k < 4; k++) {
        const int64_t i = first + k * threads;
        from_a[k] = i < n ? __ldg(a + i) : 0;
        from_b[k] = i < n ? __ldg(b + i) : 0;
    }
#pragma unroll
    for (int k = 0; k < 4; k++)
        if (first + k * threads < n)
            c[first + k * threads] = from_a[k] + from_b[k];
}

inline void cover_by_fours(const PbProblem *problem, int64_t threads, PbGeometry *geometry) {
    geometry->block = {threads, 1, 1};
    geometry->grid = {pb_ceil_div(problem->size[VECADD_N], 4 * threads), 1, 1};
    geometry->tile[VECADD_N] = 4 * threads;
}

inline bool launch_vecadd(const PbLaunch *launch, PbMessage *why,
                          void (*kernel)(const float *, const float *, float *, int64_t)) {
    return pb_launch(launch, why, kernel, pb_buffer<const float>(launch, VECADD_A),
                     pb_buffer<const float>(launch, VECADD_B), pb_buffer<float>(launch, VECADD_C),
                     launch->problem->size[VECADD_N]);
}

} // namespace
