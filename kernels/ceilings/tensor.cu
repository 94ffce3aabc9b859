// The most that the tensor cores can do: dense 16-bit products with FP32 sums, on operands that never leave
// the SM. The operands look random, because a GPU lowers its clock as more bits toggle: zeros would set a
// ceiling that no real product could reach. size[0] is the least number of FLOPs to perform, and buffer[0] is
// four bytes of scratch.
#include "kernels/kernel.cuh"
#include "kernels/ptx.cuh"

namespace {
namespace ceiling {

constexpr int THREADS = 256; // two warps on each of an SM's four tensor cores
constexpr int CHAINS = 16;   // independent mma instructions in a warp's round

// What a block does in a round: each of its two warpgroups multiplies 64x64 by 64x256, or each of its eight
// warps does a chain's link of the shape that the architecture has.
constexpr double WGMMA_ROUND_FLOPS = 2 * 2.0 * 64 * 64 * 256;
constexpr double MMA_ROUND_FLOPS = 8 * CHAINS * 2.0 * 16 * 16 * 8;

// Two values of either sign and of magnitude below 1, whether read as BF16 or as FP16.
__device__ uint32_t random_pair(uint32_t index) {
    uint32_t bits = (index + 1) * 0x9e3779b9;
    bits = (bits ^ bits >> 15) * 0x85ebca6b;
    return ((bits ^ bits >> 13) & 0x81ff81ff) | 0x3a003a00;
}

// Makes the sums matter, so that the compiler must keep the work.
template <int Count>
__device__ void keep(const float (&sums)[Count], float *never) {
    float total = 0;
#pragma unroll
    for (int i = 0; i < Count; i++)
        total += sums[i];
    if (isnan(total))
        *never = total;
}

__global__ void __launch_bounds__(THREADS) ceiling_mma(int64_t rounds, float *never) {
    uint32_t a[4][4], b[4][2];
    for (int i = 0; i < 16; i++)
        a[i / 4][i % 4] = random_pair(threadIdx.x * 24 + i);
    for (int i = 0; i < 8; i++)
        b[i / 2][i % 2] = random_pair(threadIdx.x * 24 + 16 + i);
    float sum[CHAINS][4] = {};
    for (int64_t round = 0; round < rounds; round++) {
#pragma unroll
        for (int i = 0; i < CHAINS; i++) {
#if __CUDA_ARCH__ >= 800
            ptx::mma_bf16(sum[i], a[i / 4], b[i % 4][0], b[i % 4][1]);
#else
            ptx::mma_f16(sum[i], a[i / 4][0], a[i / 4][1], b[i % 4][0]);
            ptx::mma_f16(sum[i], a[i / 4][2], a[i / 4][3], b[i % 4][1]);
#endif
        }
    }
#pragma unroll
    for (const auto &chain : sum)
        keep(chain, never);
}

struct alignas(1024) Operands { // rows of 64 values, as wgmma reads them
    uint32_t a[64][32];
    uint32_t b[4][64][32];
};

__global__ void __launch_bounds__(THREADS)
    ceiling_wgmma([[maybe_unused]] int64_t rounds, [[maybe_unused]] float *never) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
    Operands &operands = ptx::aligned_shared<Operands>();
    for (unsigned i = threadIdx.x; i < sizeof operands / sizeof(uint32_t); i += THREADS)
        reinterpret_cast<uint32_t *>(&operands)[i] = random_pair(i);
    ptx::async_fence();
    __syncthreads();

    float sum[128] = {};
    ptx::wgmma_collect(sum);
    for (int64_t round = 0; round < rounds; round++) {
        ptx::wgmma_begin();
#pragma unroll
        for (int l = 0; l < 64; l += 16)
            ptx::wgmma_bf16(sum, ptx::wgmma_operand(&operands.a[0][l / 2]),
                            ptx::wgmma_operand(operands.b[0][l], sizeof operands.b[0]), true);
        ptx::wgmma_commit();
        ptx::wgmma_wait<1>();
    }
    ptx::wgmma_wait<0>();
    ptx::wgmma_collect(sum);
    keep(sum, never);
#endif
}

bool uses_wgmma([[maybe_unused]] const PbTarget *target) {
#ifdef PB_HAVE_SM90A
    return target->arch == 90;
#else
    return false;
#endif
}

double grid_round_flops(const PbTarget *target) {
    return target->multiprocessors * (uses_wgmma(target) ? WGMMA_ROUND_FLOPS : MMA_ROUND_FLOPS);
}

int64_t rounds_for(const PbProblem *problem, const PbTarget *target) {
    return pb_ceil_div(problem->size[0], static_cast<int64_t>(grid_round_flops(target)));
}

bool plan(const PbProblem *, PbDim3, const PbTarget *target, PbGeometry *geometry, PbMessage *) {
    geometry->grid = {target->multiprocessors, 1, 1};
    geometry->block = {THREADS, 1, 1};
    geometry->shared_bytes = uses_wgmma(target) ? sizeof(Operands) + alignof(Operands) : 0;
    geometry->function = pb_function(uses_wgmma(target) ? ceiling_wgmma : ceiling_mma);
    return true;
}

bool enqueue(const PbLaunch *launch, PbMessage *why) {
    return pb_launch(launch, why, uses_wgmma(launch->target) ? ceiling_wgmma : ceiling_mma,
                     rounds_for(launch->problem, launch->target), pb_buffer<float>(launch, 0));
}

} // namespace ceiling
} // namespace

PB_KERNEL(ceiling_tensor, ceiling::plan, ceiling::enqueue);

// Exactly how many FLOPs a launch performs.
extern "C" __attribute__((visibility("default"))) double pb_ceiling_tensor_flops(const PbProblem *problem,
                                                                                 const PbTarget *target) {
    return static_cast<double>(ceiling::rounds_for(problem, target)) * ceiling::grid_round_flops(target);
}
