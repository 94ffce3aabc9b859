// Adds a march along z. A thread keeps the points before, at and after its place in registers, so each step
// loads five values in place of seven, and only one of them from beyond L1; its indices and its checks on x
// and y are worked out once for the whole column.
#include "kernels/stencil/grid.cuh"

namespace {

constexpr int steps = 16;

__global__ void stencil_marching(const float *__restrict__ in, float *__restrict__ out, StencilGrid grid) {
    const int64_t x = pb_thread_col();
    const int64_t y = pb_thread_row();
    if (x >= grid.width || y >= grid.height)
        return;
    const int64_t row = grid.width;
    const int64_t plane = grid.width * grid.height;
    int64_t z = int64_t{blockIdx.z} * steps;
    int64_t i = z * plane + y * row + x;
    float before = z > 0 ? in[i - plane] : 0;
    float centre = in[i];
#pragma unroll 1
    for (int step = 0; step < steps && z < grid.depth; step++, z++, i += plane) {
        const float after = z < grid.depth - 1 ? in[i + plane] : 0;
        float value = centre;
        if (!grid.on_boundary(x, y, z))
            value = grid.c0 * centre +
                    grid.c1 * (in[i - 1] + in[i + 1] + in[i - row] + in[i + row] + before + after);
        out[i] = value;
        before = centre;
        centre = after;
    }
}

bool plan(const PbProblem *problem, PbDim3, const PbTarget *, PbGeometry *geometry, PbMessage *) {
    pb_cover_3d(problem, STENCIL_WIDTH, STENCIL_HEIGHT, STENCIL_DEPTH, {64, 4, 1}, geometry);
    geometry->grid.z = pb_ceil_div(problem->size[STENCIL_DEPTH], steps);
    geometry->tile[STENCIL_DEPTH] = steps;
    geometry->element_per_thread = false;
    geometry->function = pb_function(stencil_marching);
    return true;
}

bool enqueue(const PbLaunch *launch, PbMessage *why) {
    return launch_stencil(launch, why, stencil_marching);
}

} // namespace

PB_KERNEL(stencil_marching, plan, enqueue);
