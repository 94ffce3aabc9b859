// The baseline: CUB's DeviceTransform, which is what thrust::transform runs.
#include "kernels/kernel.cuh"
#include "kernels/vecadd/vecadd.h"

#if __has_include(<cub/device/device_transform.cuh>)
#include <algorithm>
#include <cub/device/device_transform.cuh>

namespace {

// CUB picks its tile at its first call, no larger than that call's input, and keeps it for the whole process.
// A small check would leave it slow at every later size, so the first call is on this many spare elements.
constexpr int priming_count = 1 << 16;

cudaError_t add(const float *a, const float *b, float *c, int count, cudaStream_t stream) {
    return cub::DeviceTransform::Transform(cuda::std::make_tuple(a, b), c, count, cuda::std::plus<float>{},
                                           stream);
}

bool plan(const PbProblem *, PbDim3, const PbTarget *, PbGeometry *geometry, PbMessage *) {
    geometry->workspace_bytes = 2 * priming_count * sizeof(float);
    return true;
}

bool enqueue(const PbLaunch *launch, PbMessage *why) {
    auto *spare = static_cast<float *>(launch->workspace);
    static const cudaError_t primed =
        add(spare, spare, spare + priming_count, priming_count, pb_stream(launch));
    constexpr int64_t most = int64_t{1} << 30; // a count that fits an int suits every release of CUB
    const int64_t n = launch->problem->size[VECADD_N];
    cudaError_t status = primed;
    for (int64_t first = 0; first < n && status == cudaSuccess; first += most)
        status =
            add(pb_buffer<const float>(launch, VECADD_A) + first,
                pb_buffer<const float>(launch, VECADD_B) + first, pb_buffer<float>(launch, VECADD_C) + first,
                static_cast<int>(std::min(most, n - first)), pb_stream(launch));
    return pb_cuda_ok(status, why);
}

} // namespace

PB_KERNEL(vecadd_cub, plan, enqueue);

#else

static bool plan(const PbProblem *, PbDim3, const PbTarget *, PbGeometry *, PbMessage *why) {
    return pb_refuse(why, "this toolkit's CUB has no DeviceTransform: build with a newer CUDA Toolkit");
}

PB_KERNEL(vecadd_cub, plan, nullptr);

#endif
