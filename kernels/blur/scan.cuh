// A prefix sum across the lanes of a warp.
#pragma once

#include "kernels/kernel.cuh"

namespace {

constexpr int WARP = 32;
constexpr unsigned ALL_LANES = 0xffffffffU;

// The sum of `value` over this lane and those below it, in five doubling steps.
__device__ inline unsigned warp_prefix_sum(unsigned value, int lane) {
#pragma unroll
    for (int distance = 1; distance < WARP; distance *= 2) {
        const unsigned lower = __shfl_up_sync(ALL_LANES, value, distance);
        if (lane >= distance)
            value += lower;
    }
    return value;
}

} // namespace
