// Vector accesses: every load and store moves 16 bytes, and A is transposed on its way into shared memory
// to make that possible.
//
// An SM issues one instruction a cycle for each 32 of its FP32 lanes, so every other instruction costs a
// multiply-add. The 64 multiply-adds for one value of k now need 4 loads from shared memory, and a slice
// needs 2 from global memory. patch.cuh has the layout, and portable.cuh the copy.
#include "kernels/matmul/portable.cuh"

namespace {

using namespace matmul::portable;

constexpr int threads = 256;
using Patch = matmul::Patch<8, 8, 2>;

__global__ void __launch_bounds__(threads, 2) matmul_vectorised(matmul::Operands o) {
    __shared__ Slice slice;
    const matmul::Corner corner = matmul::corner_of(blockIdx.x, side, side, o.n);
    Loader<threads> loader(o, corner, 0, o.k);
    Patch patch;
    while (!loader.done()) {
        loader.fetch();
        loader.deliver(slice);
        __syncthreads();
#pragma unroll
        for (int l = 0; l < depth; l++)
            patch.add_products(Patch::factors(slice, l));
        __syncthreads();
    }
    patch.store(window_on_c(o, corner));
}

bool plan(const PbProblem *problem, PbDim3, const PbTarget *, PbGeometry *geometry, PbMessage *) {
    matmul::cover_with_tiles(problem, side, depth, threads, geometry);
    geometry->function = pb_function(matmul_vectorised);
    return true;
}

bool enqueue(const PbLaunch *launch, PbMessage *why) {
    return pb_launch(launch, why, matmul_vectorised, matmul::operands_of(launch));
}

} // namespace

PB_KERNEL(matmul_vectorised, plan, enqueue);
