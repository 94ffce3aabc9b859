// The baseline: CUB's DeviceTransform, which is what thrust::transform runs.
#include "kernels/kernel.cuh"
#include "kernels/vecadd/vecadd.h"

#if __has_include(<cub/device/device_transform.cuh>)
#include <algorithm>
#include <cub/device/device_transform.cuh>

namespace {

bool plan(const PbProblem *, PbDim3, const PbTarget *, PbGeometry *, PbMessage *) {
    return true;
}

bool enqueue(const PbLaunch *launch, PbMessage *why) {
    constexpr int64_t most = int64_t{1} << 30; // a count that fits an int suits every release of CUB
    const int64_t n = launch->problem->size[VECADD_N];
    for (int64_t first = 0; first < n; first += most) {
        const auto inputs = cuda::std::make_tuple(pb_buffer<const float>(launch, VECADD_A) + first,
                                                  pb_buffer<const float>(launch, VECADD_B) + first);
        const cudaError_t status = cub::DeviceTransform::Transform(
            inputs, pb_buffer<float>(launch, VECADD_C) + first, static_cast<int>(std::min(most, n - first)),
            cuda::std::plus<float>{}, pb_stream(launch));
        if (!pb_cuda_ok(status, why))
            return false;
    }
    return true;
}

} // namespace

PB_KERNEL(vecadd_cub, plan, enqueue);

#else

static bool plan(const PbProblem *, PbDim3, const PbTarget *, PbGeometry *, PbMessage *why) {
    return pb_refuse(why, "this toolkit's CUB has no DeviceTransform: build with a newer CUDA Toolkit");
}

PB_KERNEL(vecadd_cub, plan, nullptr);

#endif
