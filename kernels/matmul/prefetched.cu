// Double buffering: the loads of the next slice start before this one is multiplied, and land in a second
// buffer afterwards.
//
// A warp of the vectorised kernel stands still for a trip to global memory at every step, and needs many
// other warps to cover for it. Here its own multiply-adds hide the trip, and a step needs one barrier, not
// two. Half as many threads will then do, each with the registers for 16 x 8 sums. The loop is in
// prefetch.cuh.
#include "kernels/matmul/prefetch.cuh"

namespace {

using namespace matmul::portable;

__global__ void __launch_bounds__(threads, blocks_per_sm) matmul_prefetched(matmul::Operands o) {
    __shared__ Slice buffers[2];
    const matmul::Corner corner = matmul::corner_of(blockIdx.x, side, side, o.n);
    Patch patch;
    add_slices(patch, Loader<threads>(o, corner, 0, o.k), buffers);
    patch.store(window_on_c(o, corner));
}

bool plan(const PbProblem *problem, PbDim3, const PbTarget *, PbGeometry *geometry, PbMessage *) {
    matmul::cover_with_tiles(problem, side, depth, threads, geometry);
    geometry->function = pb_function(matmul_prefetched);
    return true;
}

bool enqueue(const PbLaunch *launch, PbMessage *why) {
    return pb_launch(launch, why, matmul_prefetched, matmul::operands_of(launch));
}

} // namespace

PB_KERNEL(matmul_prefetched, plan, enqueue);
