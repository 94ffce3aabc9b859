// Double buffering: the loads of the next slice start before this one is multiplied, and land in a second
// buffer afterwards.
//
// The vectorised kernel stands still for a trip to global memory at every step. Here 512 multiply-adds a
// thread hide that trip, and with two buffers a step needs one barrier, not two. The loop is in portable.cuh.
#include "kernels/matmul/portable.cuh"

namespace {

using namespace matmul::portable;

__global__ void __launch_bounds__(threads, 2) matmul_prefetched(matmul::Operands o) {
    __shared__ Slice buffers[2];
    const matmul::Corner corner = matmul::corner_of(blockIdx.x, side, side, o.n);
    Patch patch;
    add_slices_prefetching(patch, Loader(o, corner, 0, o.k), buffers);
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
