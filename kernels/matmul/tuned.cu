// The top of the FP32 ladder: no SM stands idle at the end, and on Hopper no multiplying warp ever copies.
//
// With one block a tile, 512 tiles on 132 SMs take four waves for 3.88 waves of work, and 32 tiles leave most
// of the GPU unused. schedule.cuh shares the work out evenly. A piece of it is done by the prefetched
// kernel's loop, or by the one in hopper.cuh.
#include "kernels/matmul/prefetch.cuh"
#include "kernels/matmul/schedule.cuh"

#if defined(__CUDACC__) && defined(PB_HAVE_SM90A)
#define WITH_HOPPER
#include "kernels/matmul/hopper.cuh"
#endif

namespace {

using namespace matmul::portable;
using Schedule = matmul::Schedule<side, side, depth>;

__global__ void __launch_bounds__(threads, blocks_per_sm)
    matmul_tuned(matmul::Operands o, Schedule schedule, float *partials) {
    __shared__ Slice buffers[2];
    schedule.for_each_piece(o.n, [&](const matmul::Piece &piece) {
        Patch patch;
        const int64_t first = piece.first_step * depth, end = first + piece.steps * depth;
        add_slices(patch, Loader<threads>(o, piece.corner, first, end < o.k ? end : o.k), buffers);
        __syncthreads(); // before the next piece reuses the buffers
        patch.store(Schedule::destination(o, partials, piece));
    });
}

Schedule schedule_for(const PbProblem *problem, const PbTarget *target) {
    return Schedule::make(problem, int64_t{blocks_per_sm} * target->multiprocessors);
}

bool plan(const PbProblem *problem, PbDim3, const PbTarget *target, PbGeometry *geometry, PbMessage *) {
#ifdef WITH_HOPPER
    if (matmul::hopper::suits(problem, target)) {
        matmul::hopper::plan(problem, target, geometry);
        return true;
    }
#endif
    describe(schedule_for(problem, target), threads, geometry);
    geometry->function = pb_function(matmul_tuned);
    return true;
}

bool enqueue(const PbLaunch *launch, PbMessage *why) {
#ifdef WITH_HOPPER
    if (matmul::hopper::suits(launch->problem, launch->target))
        return matmul::hopper::enqueue(launch, why);
#endif
    const Schedule schedule = schedule_for(launch->problem, launch->target);
    return pb_launch(launch, why, matmul_tuned, matmul::operands_of(launch), schedule,
                     static_cast<float *>(launch->workspace)) &&
           enqueue_gather(launch, schedule, why);
}

} // namespace

PB_KERNEL(matmul_tuned, plan, enqueue);
