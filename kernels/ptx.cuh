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

// The same pointer into shared memory, which the compiler then keeps in a register. It would otherwise work
// the address out again in each turn of a loop. The whole warp must call this.
template <typename T>
__device__ inline T *kept(T *shared) {
    return static_cast<T *>(__cvta_shared_to_generic(__shfl_sync(~0U, shared_address(shared), 0)));
}

// threadIdx.x % 32, read anew at each call, so that the compiler holds nothing derived from it in a register.
__device__ inline unsigned fresh_lane() {
    unsigned lane;
    asm volatile("mov.u32 %0, %%laneid;" : "=r"(lane));
    return lane;
}

// A barrier for so many of the block's threads.
template <int Threads>
__device__ inline void meet_threads() {
    asm volatile("bar.sync 1, %0;" ::"n"(Threads) : "memory");
}

// ---- Asynchronous copies by each thread (sm_80) ----

// Copies 16 aligned bytes, or writes 16 zeros and reads nothing if `wanted` is false.
__device__ inline void copy_async(void *shared, const void *global, bool wanted = true) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(shared_address(shared)), "l"(global),
                 "r"(wanted ? 16 : 0)
                 : "memory");
}

// The same for 4 aligned bytes.
__device__ inline void copy_word(void *shared, const void *global, bool wanted) {
    asm volatile("{ .reg .pred skip; setp.eq.u32 skip, %2, 0;\n"
                 "cp.async.ca.shared.global [%0], [%1], 4, skip; }" ::"r"(shared_address(shared)),
                 "l"(global), "r"(static_cast<int>(wanted))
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

// ---- Tensor cores, a warp at a time (sm_75; BF16 from sm_80) ----

// Loads four 8x8 matrices of 16-bit values as mma's fragments. Lane i points at row i % 8 of matrix i / 8.
__device__ inline void load_matrices(uint32_t (&to)[4], const void *row) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3])
                 : "r"(shared_address(row))
                 : "memory");
}

__device__ inline void load_matrices_transposed(uint32_t (&to)[4], const void *row) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3])
                 : "r"(shared_address(row))
                 : "memory");
}

// sum (16x8) += a (16x16) b (16x8).
__device__ inline void mma_bf16(float (&sum)[4], const uint32_t (&a)[4], uint32_t b0, uint32_t b1) {
    asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32"
                 " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                 : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3])
                 : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
}

// sum (16x8) += a (16x8) b (8x8): the largest that sm_75 has.
__device__ inline void mma_f16(float (&sum)[4], uint32_t a0, uint32_t a1, uint32_t b) {
    asm volatile("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32"
                 " {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
                 : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3])
                 : "r"(a0), "r"(a1), "r"(b));
}

// ---- Barriers in shared memory (sm_90) ----
// A phase ends when all its arrivals, and all the bytes that they announced, have come.

using Barrier = uint64_t;

__device__ inline void barrier_init(Barrier *barrier, int arrivals) {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(shared_address(barrier)), "r"(arrivals)
                 : "memory");
}

// True in one lane of the warp, all of which must call it. Barriers and TMA take one set of operands a warp,
// so under any other condition the compiler wraps each such instruction in a loop over the lanes.
__device__ inline bool elect_one() {
    unsigned elected;
    asm volatile("{ .reg .pred one; elect.sync _|one, -1; selp.u32 %0, 1, 0, one; }" : "=r"(elected));
    return elected != 0;
}

// Goes between barrier_init and the __syncthreads or cluster_sync that publishes the barriers.
__device__ inline void barrier_init_fence() {
    asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
}

// A whole warp calls this, and one of its lanes sets the barriers up.
template <int Count>
__device__ inline void init_barriers(Barrier (&barriers)[Count], int arrivals) {
    if (!elect_one())
        return;
#pragma unroll
    for (Barrier &barrier : barriers)
        barrier_init(&barrier, arrivals);
    barrier_init_fence();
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

// Arrives once this thread's earlier copy_async and copy_word have landed.
__device__ inline void copy_arrive(Barrier *barrier) {
    asm volatile("cp.async.mbarrier.arrive.noinc.shared::cta.b64 [%0];" ::"r"(shared_address(barrier))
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

// Waits for every thread of the cluster. It publishes new barriers, but not ordinary writes.
__device__ inline void cluster_sync() {
    asm volatile("barrier.cluster.arrive.relaxed; barrier.cluster.wait;" ::: "memory");
}

// The same, but it also publishes each thread's writes to its block's shared memory. Toolkits before 12.8
// have only a slower fence, for all of memory.
__device__ inline void cluster_publish() {
#if CUDART_VERSION >= 12080
    asm volatile("fence.release.sync_restrict::shared::cta.cluster;" ::: "memory");
#else
    asm volatile("fence.acq_rel.cluster;" ::: "memory");
#endif
    cluster_sync();
}

// Reads 16 bytes at the same place in the shared memory of block `rank` of the cluster.
__device__ inline float4 load_from_block(const void *shared, int rank) {
    float4 four;
    asm volatile("{ .reg .b32 remote; mapa.shared::cluster.u32 remote, %4, %5;\n"
                 "ld.shared::cluster.v4.f32 {%0, %1, %2, %3}, [remote]; }"
                 : "=f"(four.x), "=f"(four.y), "=f"(four.z), "=f"(four.w)
                 : "r"(shared_address(shared)), "r"(rank));
    return four;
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

// Starts to fetch the map itself, which the first load would otherwise wait for.
__device__ inline void prefetch_tensor_map(const CUtensorMap *map) {
    asm volatile("prefetch.tensormap [%0];" ::"l"(map) : "memory");
}

// One read that lands, and is counted, at the same addresses in each block whose bit is set in `ranks`.
__device__ inline void tma_multicast(void *shared, const CUtensorMap *map, int x, int y, Barrier *barrier,
                                     uint16_t ranks) {
    asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
                 ".multicast::cluster [%0], [%1, {%2, %3}], [%4], %5;" ::"r"(shared_address(shared)),
                 "l"(map), "r"(x), "r"(y), "r"(shared_address(barrier)), "h"(ranks)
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

// Returns a driver function, or null if the driver lacks it. Asking the runtime avoids linking libcuda.
inline void *driver_function(const char *name) {
    void *function = nullptr;
#if CUDART_VERSION >= 12050
    cudaGetDriverEntryPointByVersion(name, &function, 12000, cudaEnableDefault);
#else
    cudaGetDriverEntryPoint(name, &function, cudaEnableDefault);
#endif
    return function;
}

// Encodes `boxes` as a tensor map for TMA. It runs on the host, and is cheap enough for every `enqueue`.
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

// Tells wgmma where an operand lies in shared memory: in boxes whose rows are 128 bytes, under the 128-byte
// swizzle. An operand that is wider than one box goes on `next_box` bytes later.
__device__ inline uint64_t wgmma_operand(const void *corner, int next_box = 16) {
    constexpr uint64_t swizzle_128 = 1, eight_rows = 8 * 128;
    const uint32_t place = (shared_address(corner) & 0x3ffff) >> 4 | next_box >> 4 << 16;
    return swizzle_128 << 62 | eight_rows >> 4 << 32 | place;
}

// The same operand, `bytes` further on.
__device__ inline uint64_t wgmma_advance(uint64_t operand, int bytes) {
    return operand >> 32 << 32 | (static_cast<uint32_t>(operand) + (bytes >> 4));
}

// Goes before a batch of wgmma, and wgmma_commit after it.
__device__ inline void wgmma_begin() {
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
}

__device__ inline void wgmma_commit() {
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

// Waits until at most `Pending` batches are unfinished.
template <int Pending>
__device__ inline void wgmma_wait() {
    asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(Pending) : "memory");
}

// Follows wgmma_wait, and keeps the compiler from reading the finished sums any earlier.
template <int Count>
__device__ inline void wgmma_collect(float (&sum)[Count]) {
#pragma unroll
    for (int i = 0; i < Count; i++)
        asm volatile("" : "+f"(sum[i])::"memory");
}

// The instruction names each of its registers.
// clang-format off
#define PTX_NAMES_32 \
    "%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,%15" \
    ",%16,%17,%18,%19,%20,%21,%22,%23,%24,%25,%26,%27,%28,%29,%30,%31"
#define PTX_NAMES_48 PTX_NAMES_32 ",%32,%33,%34,%35,%36,%37,%38,%39,%40,%41,%42,%43,%44,%45,%46,%47"
#define PTX_NAMES_64 PTX_NAMES_48 ",%48,%49,%50,%51,%52,%53,%54,%55,%56,%57,%58,%59,%60,%61,%62,%63"
#define PTX_NAMES_80 PTX_NAMES_64 ",%64,%65,%66,%67,%68,%69,%70,%71,%72,%73,%74,%75,%76,%77,%78,%79"
#define PTX_NAMES_96 PTX_NAMES_80 ",%80,%81,%82,%83,%84,%85,%86,%87,%88,%89,%90,%91,%92,%93,%94,%95"
#define PTX_NAMES_128 PTX_NAMES_96 \
    ",%96,%97,%98,%99,%100,%101,%102,%103,%104,%105,%106,%107,%108,%109,%110,%111" \
    ",%112,%113,%114,%115,%116,%117,%118,%119,%120,%121,%122,%123,%124,%125,%126,%127"
#define PTX_4(i) "+f"(sum[i]), "+f"(sum[(i) + 1]), "+f"(sum[(i) + 2]), "+f"(sum[(i) + 3])
#define PTX_16(i) PTX_4(i), PTX_4((i) + 4), PTX_4((i) + 8), PTX_4((i) + 12)
#define PTX_SUMS_32 PTX_16(0), PTX_16(16)
#define PTX_SUMS_48 PTX_SUMS_32, PTX_16(32)
#define PTX_SUMS_64 PTX_SUMS_48, PTX_16(48)
#define PTX_SUMS_80 PTX_SUMS_64, PTX_16(64)
#define PTX_SUMS_96 PTX_SUMS_80, PTX_16(80)
#define PTX_SUMS_128 PTX_SUMS_96, PTX_16(96), PTX_16(112)
#define PTX_WGMMA(form, count, operands, flag) \
    asm volatile("{ .reg .pred add; setp.ne.b32 add, " flag ", 0; wgmma.mma_async.sync.aligned." form \
                 " {" PTX_NAMES_##count "}, " operands ", add, 1, 1, 0, 1; }" \
                 : PTX_SUMS_##count : "l"(a), "l"(b), "r"(static_cast<int>(add)))
// clang-format on

// Starts sum = a b, plus the old sum if `add`: a is 64x16 and b is 16 x 2 Count, both row-major. Warp w holds
// rows 16 w to 16 w + 15, and sum[i] is in its row lane / 4 + (i & 2) * 4 and column i / 4 * 8 + lane % 4 * 2
// + i % 2.
template <int Count>
__device__ inline void wgmma_bf16(float (&sum)[Count], uint64_t a, uint64_t b, bool add) {
    static_assert(Count == 32 || Count == 64 || Count == 80 || Count == 96 || Count == 128);
    if constexpr (Count == 32)
        PTX_WGMMA("m64n64k16.f32.bf16.bf16", 32, "%32, %33", "%34");
    else if constexpr (Count == 64)
        PTX_WGMMA("m64n128k16.f32.bf16.bf16", 64, "%64, %65", "%66");
    else if constexpr (Count == 80)
        PTX_WGMMA("m64n160k16.f32.bf16.bf16", 80, "%80, %81", "%82");
    else if constexpr (Count == 96)
        PTX_WGMMA("m64n192k16.f32.bf16.bf16", 96, "%96, %97", "%98");
    else
        PTX_WGMMA("m64n256k16.f32.bf16.bf16", 128, "%128, %129", "%130");
}

__device__ inline void wgmma_f16(float (&sum)[64], uint64_t a, uint64_t b, bool add) {
    PTX_WGMMA("m64n128k16.f32.f16.f16", 64, "%64, %65", "%66");
}

} // namespace ptx
