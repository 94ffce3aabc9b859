// The PTX instructions that the fast kernels need, each under a name. docs/matmul-tensor.md shows how they
// work together. A kernel that calls one keeps its body under #if for the architecture in the heading.
#pragma once

#include "kernels/contract.h"

#include <cuda.h> // types only: nothing here links to the driver
#include <cuda_runtime.h>

namespace ptx {

__device__ inline uint32_t shared_address(const void *pointer) {
    return static_cast<uint32_t>(__cvta_generic_to_shared(pointer));
}

// The block's dynamic shared memory as a T. Ask for alignof(T) bytes more than sizeof(T).
template <typename T>
__device__ inline T &aligned_shared() {
    extern __shared__ __align__(16) unsigned char ptx_shared_bytes[];
    return *reinterpret_cast<T *>(ptx_shared_bytes + (0 - shared_address(ptx_shared_bytes)) % alignof(T));
}

// ---- Asynchronous copies by each thread (sm_80) ----

// Copies 16 aligned bytes, or writes 16 zeros and reads nothing if `wanted` is false.
__device__ inline void copy_async(void *shared, const void *global, bool wanted = true) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(shared_address(shared)), "l"(global),
                 "r"(wanted ? 16 : 0)
                 : "memory");
}

__device__ inline void copy_commit() {
    asm volatile("cp.async.commit_group;" ::: "memory");
}

// Waits until at most `Pending` of this thread's committed groups are unfinished.
template <int Pending>
__device__ inline void copy_wait() {
    asm volatile("cp.async.wait_group %0;" ::"n"(Pending) : "memory");
}

// ---- Barriers in shared memory (sm_90) ----
// A phase ends when all its arrivals, and all the bytes that they announced, have come.

using Barrier = uint64_t;

__device__ inline void barrier_init(Barrier *barrier, int arrivals) {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(shared_address(barrier)), "r"(arrivals)
                 : "memory");
}

// Goes between barrier_init and the __syncthreads or cluster_sync that publishes the barriers.
__device__ inline void barrier_init_fence() {
    asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
}

__device__ inline void barrier_arrive(Barrier *barrier) {
    asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(shared_address(barrier)) : "memory");
}

// Arrives, and announces `bytes` of copies.
__device__ inline void barrier_expect(Barrier *barrier, int bytes) {
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(shared_address(barrier)),
                 "r"(bytes)
                 : "memory");
}

// Arrives at the same barrier in block `rank` of the cluster.
__device__ inline void barrier_arrive_at(Barrier *barrier, int rank) {
    asm volatile("{ .reg .b32 remote; mapa.shared::cluster.u32 remote, %0, %1;\n"
                 "mbarrier.arrive.shared::cluster.b64 _, [remote]; }" ::"r"(shared_address(barrier)),
                 "r"(rank)
                 : "memory");
}

// Waits for the end of the phase with this parity. Phases count from 0; a new barrier lets parity 1 pass.
__device__ inline void barrier_wait(Barrier *barrier, int parity) {
    asm volatile("{ .reg .pred done; again: mbarrier.try_wait.parity.shared::cta.b64 done, [%0], %1;\n"
                 "@!done bra again; }" ::"r"(shared_address(barrier)),
                 "r"(parity)
                 : "memory");
}

__device__ inline void cluster_sync() {
    asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
}

// ---- The tensor memory accelerator, TMA (sm_90) ----
// One thread moves a whole box, whose corner is column x of row y. Outside the array, loads give zeros and
// stores are dropped. `map` is a __grid_constant__ parameter. `shared` is aligned to 128 bytes, or to 1024
// under a swizzle.

__device__ inline void tma_load(void *shared, const CUtensorMap *map, int x, int y, Barrier *barrier) {
    asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
                 " [%0], [%1, {%2, %3}], [%4];" ::"r"(shared_address(shared)),
                 "l"(map), "r"(x), "r"(y), "r"(shared_address(barrier))
                 : "memory");
}

// One read that lands, and is counted, at the same addresses in each block whose bit is set in `ranks`.
__device__ inline void tma_multicast(void *shared, const CUtensorMap *map, int x, int y, Barrier *barrier,
                                     uint16_t ranks) {
    asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
                 ".multicast::cluster [%0], [%1, {%2, %3}], [%4], %5;" ::"r"(shared_address(shared)),
                 "l"(map), "r"(x), "r"(y), "r"(shared_address(barrier)), "h"(ranks)
                 : "memory");
}

// Copies a run of bytes and needs no map. Both addresses and `bytes` are multiples of 16.
__device__ inline void tma_load_bytes(void *shared, const void *global, int bytes, Barrier *barrier) {
    asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes"
                 " [%0], [%1], %2, [%3];" ::"r"(shared_address(shared)),
                 "l"(global), "r"(bytes), "r"(shared_address(barrier))
                 : "memory");
}

// Shows this thread's writes to shared memory to TMA and wgmma. Goes before the barrier that hands them over.
__device__ inline void async_fence() {
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

__device__ inline void tma_store(const CUtensorMap *map, int x, int y, const void *shared) {
    asm volatile("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3];\n"
                 "cp.async.bulk.commit_group;" ::"l"(map),
                 "r"(x), "r"(y), "r"(shared_address(shared))
                 : "memory");
}

// Waits until at most `Pending` of this thread's stores are still reading shared memory.
template <int Pending>
__device__ inline void tma_store_wait() {
    asm volatile("cp.async.bulk.wait_group.read %0;" ::"n"(Pending) : "memory");
}

// A row-major array and the box that TMA moves of it. `data` and `pitch_bytes` are multiples of 16, and so
// is a row of the box, which under a swizzle is at most the swizzle's width. A box's sides are at most 256.
struct Boxes {
    CUtensorMapDataType type;
    const void *data;
    int64_t cols, rows, pitch_bytes;
    int box_cols, box_rows;
    CUtensorMapSwizzle swizzle = CU_TENSOR_MAP_SWIZZLE_NONE;
};

// Null if the driver lacks it. Asking the runtime keeps libcuda out of the link.
inline void *driver_function(const char *name) {
    void *function = nullptr;
#if CUDART_VERSION >= 12050
    cudaGetDriverEntryPointByVersion(name, &function, 12000, cudaEnableDefault);
#else
    cudaGetDriverEntryPoint(name, &function, cudaEnableDefault);
#endif
    return function;
}

// Host only, and cheap enough for every `enqueue`.
inline bool make_tensor_map(CUtensorMap *map, const Boxes &boxes, PbMessage *why) {
    static const auto encode =
        reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(driver_function("cuTensorMapEncodeTiled"));
    if (encode == nullptr)
        return pb_refuse(why, "the driver has no cuTensorMapEncodeTiled: it must support CUDA 12 or later");
    const cuuint64_t extent[] = {static_cast<cuuint64_t>(boxes.cols), static_cast<cuuint64_t>(boxes.rows)};
    const cuuint64_t pitch[] = {static_cast<cuuint64_t>(boxes.pitch_bytes)};
    const cuuint32_t box[] = {static_cast<cuuint32_t>(boxes.box_cols),
                              static_cast<cuuint32_t>(boxes.box_rows)};
    const cuuint32_t every_element[] = {1, 1};
    const CUresult status = encode(map, boxes.type, 2, const_cast<void *>(boxes.data), extent, pitch, box,
                                   every_element, CU_TENSOR_MAP_INTERLEAVE_NONE, boxes.swizzle,
                                   CU_TENSOR_MAP_L2_PROMOTION_L2_128B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
    return status == CUDA_SUCCESS ||
           pb_refuse(why, "the driver refused a tensor map (error %d)", static_cast<int>(status));
}

// ---- Warpgroups of four warps (sm_90a) ----

// Each warpgroup of a block sets its own register count, a multiple of 8, within the block's total.
template <int Count>
__device__ inline void shrink_registers() {
    asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(Count));
}

template <int Count>
__device__ inline void grow_registers() {
    asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(Count));
}

} // namespace ptx
