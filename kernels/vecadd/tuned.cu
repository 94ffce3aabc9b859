// Adds 16-byte accesses, which move the same bytes with a quarter of the instructions, and uses no more
// threads than it takes to keep memory busy.
#include "kernels/vecadd/coarsened.cuh"

namespace {

// Two such blocks fill three quarters of a Hopper multiprocessor, which measures faster than filling it all.
constexpr int threads = 768;

__global__ void __launch_bounds__(threads) vecadd_tuned(const float *a, const float *b, float *c, int64_t n) {
    const int64_t first = 4 * pb_thread_col();
    if (first + 4 <= n) {
        const float4 x = __ldg(reinterpret_cast<const float4 *>(a + first));
        const float4 y = __ldg(reinterpret_cast<const float4 *>(b + first));
        *reinterpret_cast<float4 *>(c + first) = make_float4(x.x + y.x, x.y + y.y, x.z + y.z, x.w + y.w);
    } else {
#pragma unroll 1
        for (int64_t i = first; i < n; i++)
            c[i] = a[i] + b[i];
    }
}

bool plan(const PbProblem *problem, PbDim3, const PbTarget *, PbGeometry *geometry, PbMessage *) {
    cover_by_fours(problem, threads, geometry);
    geometry->function = pb_function(vecadd_tuned);
    return true;
}

bool enqueue(const PbLaunch *launch, PbMessage *why) {
    uintptr_t addresses = 0;
    for (int i = 0; i < VECADD_BUFFERS; i++)
        addresses |= reinterpret_cast<uintptr_t>(launch->buffer[i]);
    return launch_vecadd(launch, why,
                         addresses % sizeof(float4) == 0 ? vecadd_tuned : vecadd_coarsened<threads>);
}

} // namespace

PB_KERNEL(vecadd_tuned, plan, enqueue);
