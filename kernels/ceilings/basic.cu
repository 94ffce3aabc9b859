// The floor, the copy and the FMA peak of ceilings.h.
#include "kernels/kernel.cuh"

extern "C" {
#include "kernels/ceilings/ceilings.h"
}

namespace {

__global__ void empty() {}

bool plan_nothing(const PbProblem *, PbDim3, const PbTarget *, PbGeometry *, PbMessage *) {
    return true;
}

bool enqueue_empty(const PbLaunch *launch, PbMessage *why) {
    return pb_launch_grid(launch, why, empty, dim3(1), dim3(1), 0);
}

#ifdef __CUDACC__
bool enqueue_copy(const PbLaunch *launch, PbMessage *why) {
    return pb_cuda_ok(cudaMemcpyAsync(launch->buffer[1], launch->buffer[0], launch->problem->size[0],
                                      cudaMemcpyDeviceToDevice, pb_stream(launch)),
                      why);
}
#else
// On the CPU device each block is one thread that copies a piece, so that every core takes part.
constexpr int64_t PIECE = 1 << 16;

__global__ void copy_pieces(const char *from, char *to, int64_t bytes) {
    const int64_t start = blockIdx.x * PIECE;
    __builtin_memcpy(to + start, from + start, bytes - start < PIECE ? bytes - start : PIECE);
}

bool enqueue_copy(const PbLaunch *launch, PbMessage *why) {
    const int64_t bytes = launch->problem->size[0];
    return pb_launch_grid(launch, why, copy_pieces, dim3(pb_ceil_div(bytes, PIECE)), dim3(1), 0,
                          pb_buffer<const char>(launch, 0), pb_buffer<char>(launch, 1), bytes);
}
#endif

// Independent chains hide the latency of each multiply-add, and the loop is long enough to hide its branch.
__global__ void multiply_add(float *sink, float scale, float step) {
    float chain[PB_FMA_CHAINS];
    for (int c = 0; c < PB_FMA_CHAINS; c++)
        chain[c] = static_cast<float>(threadIdx.x + c);
#pragma unroll 32
    for (int i = 0; i < PB_FMA_STEPS; i++)
        for (float &value : chain)
            value = value * scale + step;
    float sum = 0;
    for (const float value : chain)
        sum += value;
    if (sum < 0) // never, but the compiler must keep the arithmetic
        *sink = sum;
}

bool enqueue_fma(const PbLaunch *launch, PbMessage *why) {
    return pb_launch_grid(launch, why, multiply_add, dim3(launch->problem->size[0] / PB_FMA_BLOCK_FLOPS),
                          dim3(PB_FMA_THREADS), 0, pb_buffer<float>(launch, 0), 0.999F, 0.37F);
}

} // namespace

PB_KERNEL(ceiling_empty, plan_nothing, enqueue_empty);
PB_KERNEL(ceiling_copy, plan_nothing, enqueue_copy);
PB_KERNEL(ceiling_fma, plan_nothing, enqueue_fma);
