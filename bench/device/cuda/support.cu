#include "bench/device/cuda/support.h"

namespace {

constexpr int THREADS = 512;

__device__ uint64_t nanoseconds() {
    uint64_t now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}

__global__ void pmpp_gate(Gate *gate, uint64_t limit) {
    const uint64_t start = nanoseconds();
    while (!gate->open)
        if (nanoseconds() - start > limit) {
            gate->expired = 1;
            return;
        }
}

__global__ void pmpp_evict(uint4 *zeros, int64_t count) {
    unsigned seen = 0;
#pragma unroll 4
    for (int64_t i = blockIdx.x * THREADS + threadIdx.x; i < count; i += gridDim.x * THREADS) {
        const uint4 value = zeros[i];
        seen |= value.x | value.y | value.z | value.w;
    }
    if (seen) // never, but the compiler must keep the loads
        zeros->x = seen;
}

__device__ uint64_t mix(uint64_t x) {
    x = (x ^ (x >> 32)) * 0xd6e8feb86659fd93U;
    x = (x ^ (x >> 32)) * 0xd6e8feb86659fd93U;
    return x ^ (x >> 32);
}

// Each 8-byte word is hashed with its index, so that the hashes can be summed in any order.
__global__ void pmpp_checksum(const uint8_t *data, int64_t bytes, unsigned long long *sum) {
    const bool aligned = reinterpret_cast<uintptr_t>(data) % 8 == 0;
    unsigned long long mine = 0;
    for (int64_t i = blockIdx.x * THREADS + threadIdx.x; 8 * i < bytes; i += gridDim.x * THREADS) {
        uint64_t word = 0;
        if (aligned && 8 * i + 8 <= bytes)
            word = reinterpret_cast<const uint64_t *>(data)[i];
        else
            for (int b = 0; b < 8 && 8 * i + b < bytes; b++)
                word |= uint64_t{data[8 * i + b]} << (8 * b);
        mine += mix(word ^ mix(i + 1));
    }
    for (int distance = 16; distance > 0; distance /= 2)
        mine += __shfl_down_sync(~0U, mine, distance);
    if (threadIdx.x % 32 == 0)
        atomicAdd(sum, mine);
}

template <typename... Params, typename... Args>
cudaError_t launch(void (*kernel)(Params...), int64_t blocks, int threads, cudaStream_t stream,
                   Args... args) {
    cudaLaunchConfig_t config = {};
    config.gridDim = dim3(static_cast<unsigned>(blocks));
    config.blockDim = dim3(threads);
    config.stream = stream;
    return cudaLaunchKernelEx(&config, kernel, args...);
}

} // namespace

cudaError_t launch_gate(Gate *gate, double limit_seconds, cudaStream_t stream) {
    return launch(pmpp_gate, 1, 1, stream, gate, static_cast<uint64_t>(limit_seconds * 1e9));
}

cudaError_t launch_evict(void *zeros, int64_t bytes, int multiprocessors, cudaStream_t stream) {
    return launch(pmpp_evict, int64_t{4} * multiprocessors, THREADS, stream, static_cast<uint4 *>(zeros),
                  bytes / 16);
}

cudaError_t launch_checksum(const void *data, int64_t bytes, uint64_t *sum, int multiprocessors,
                            cudaStream_t stream) {
    const int64_t wanted = bytes / 32 / THREADS + 1, most = int64_t{4} * multiprocessors;
    return launch(pmpp_checksum, wanted < most ? wanted : most, THREADS, stream,
                  static_cast<const uint8_t *>(data), bytes, reinterpret_cast<unsigned long long *>(sum));
}
