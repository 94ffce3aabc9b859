// The textbook kernel: one thread a point, and seven loads from global memory for each. The caches absorb
// most of the repeats, but every one still costs an instruction and a trip to L1 or L2.
#include "kernels/stencil/grid.cuh"

namespace {

__global__ void stencil_naive(const float *in, float *out, StencilGrid grid) {
    const int64_t x = pb_thread_col();
    const int64_t y = blockIdx.y * blockDim.y + threadIdx.y;
    const int64_t z = blockIdx.z * blockDim.z + threadIdx.z;
    if (x >= grid.width || y >= grid.height || z >= grid.depth)
        return;
    const int64_t row = grid.width;
    const int64_t plane = grid.width * grid.height;
    const int64_t i = z * plane + y * row + x;
    float value = in[i];
    if (!grid.on_boundary(x, y, z))
        value = grid.c0 * value +
                grid.c1 * (in[i - 1] + in[i + 1] + in[i - row] + in[i + row] + in[i - plane] + in[i + plane]);
    out[i] = value;
}

bool plan(const PbProblem *problem, PbDim3 block, const PbTarget *, PbGeometry *geometry, PbMessage *) {
    pb_cover_3d(problem, STENCIL_WIDTH, STENCIL_HEIGHT, STENCIL_DEPTH, block, geometry);
    geometry->function = pb_function(stencil_naive);
    return true;
}

bool enqueue(const PbLaunch *launch, PbMessage *why) {
    return launch_stencil(launch, why, stencil_naive);
}

} // namespace

PB_KERNEL(stencil_naive, plan, enqueue);
