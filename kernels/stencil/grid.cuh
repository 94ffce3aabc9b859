// The problem as the stencil kernels take it.
#pragma once

#include "kernels/kernel.cuh"
#include "kernels/stencil/stencil.h"

namespace {

struct StencilGrid {
    int64_t width, height, depth;
    float c0, c1;

    __device__ bool on_boundary(int64_t x, int64_t y, int64_t z) const {
        return x == 0 || x == width - 1 || y == 0 || y == height - 1 || z == 0 || z == depth - 1;
    }
};

inline StencilGrid stencil_grid(const PbProblem *problem) {
    const PbStencil s = pb_stencil_of(problem);
    return {s.width, s.height, s.depth, static_cast<float>(s.c0), static_cast<float>(s.c1)};
}

inline bool launch_stencil(const PbLaunch *launch, PbMessage *why,
                           void (*kernel)(const float *, float *, StencilGrid)) {
    return pb_launch(launch, why, kernel, pb_buffer<const float>(launch, STENCIL_IN),
                     pb_buffer<float>(launch, STENCIL_OUT), stencil_grid(launch->problem));
}

} // namespace
