// The rest of CUDA's runtime API: the C++ overloads, and the calls that can be written in terms of others.
#pragma once

#include "bench/device/cpu/language/runtime_calls.h"

#define PB_SITE PbSite site = pb_here()

inline const char *cudaGetErrorName(cudaError_t error) {
    return pb_error_name(error);
}
inline const char *cudaGetErrorString(cudaError_t error) {
    return pb_error_text(error);
}
inline cudaError_t cudaRuntimeGetVersion(int *version) {
    return *version = CUDART_VERSION, cudaSuccess;
}
inline cudaError_t cudaDriverGetVersion(int *version) {
    return cudaRuntimeGetVersion(version);
}
inline cudaError_t cudaThreadSynchronize(PB_SITE) {
    return cudaDeviceSynchronize(site);
}
inline cudaError_t cudaThreadExit(PB_SITE) {
    return cudaDeviceReset(site);
}
inline cudaError_t cudaChooseDevice(int *device, const cudaDeviceProp *, PB_SITE) {
    return cudaGetDevice(device, site);
}
inline cudaError_t cudaDeviceCanAccessPeer(int *can, int, int) {
    return *can = 0, cudaSuccess;
}

// Allocation

// A translated program says cudaMalloc(pb_named("d_a", &d_a), bytes), so that a finding can name the array.
template <typename T>
T &&pb_named(const char *name, T &&argument) {
    pb_name_next(name);
    return static_cast<T &&>(argument);
}

template <typename T>
void **pb_untyped(T **pointer) {
    return (void **)pointer;
}
template <typename T>
cudaError_t cudaMalloc(T **pointer, size_t bytes, PB_SITE) {
    return cudaMalloc(pb_untyped(pointer), bytes, site);
}
template <typename T>
cudaError_t cudaMallocAsync(T **pointer, size_t bytes, cudaStream_t, PB_SITE) {
    return cudaMalloc(pointer, bytes, site);
}
inline cudaError_t cudaFreeAsync(void *pointer, cudaStream_t, PB_SITE) {
    return cudaFree(pointer, site);
}
template <typename T>
cudaError_t cudaMallocManaged(T **pointer, size_t bytes, unsigned flags = cudaMemAttachGlobal, PB_SITE) {
    return cudaMallocManaged(pb_untyped(pointer), bytes, flags, site);
}
template <typename T>
cudaError_t cudaMallocPitch(T **pointer, size_t *pitch, size_t width, size_t height, PB_SITE) {
    return cudaMallocPitch(pb_untyped(pointer), pitch, width, height, site);
}
template <typename T>
cudaError_t cudaHostAlloc(T **pointer, size_t bytes, unsigned flags, PB_SITE) {
    return cudaHostAlloc(pb_untyped(pointer), bytes, flags, site);
}
template <typename T>
cudaError_t cudaMallocHost(T **pointer, size_t bytes, unsigned flags = 0, PB_SITE) {
    return cudaHostAlloc(pointer, bytes, flags, site);
}
template <typename T>
cudaError_t cudaHostGetDevicePointer(T **on_device, void *on_host, unsigned flags, PB_SITE) {
    return cudaHostGetDevicePointer(pb_untyped(on_device), on_host, flags, site);
}

// These serve a program that takes the address of cudaFree or cudaFreeHost, say for a deleter. A function
// pointer cannot supply the default `site` argument.
inline cudaError_t pb_plain_cudaFree(void *pointer) {
    return cudaFree(pointer, {});
}
inline cudaError_t pb_plain_cudaFreeHost(void *pointer) {
    return cudaFreeHost(pointer, {});
}

inline cudaExtent make_cudaExtent(size_t width, size_t height, size_t depth) {
    return {width, height, depth};
}
inline cudaPos make_cudaPos(size_t x, size_t y, size_t z) {
    return {x, y, z};
}
inline cudaPitchedPtr make_cudaPitchedPtr(void *data, size_t pitch, size_t width, size_t height) {
    return {data, pitch, width, height};
}
inline cudaError_t cudaMalloc3D(cudaPitchedPtr *memory, cudaExtent extent, PB_SITE) {
    *memory = {nullptr, 0, extent.width, extent.height};
    return cudaMallocPitch(&memory->ptr, &memory->pitch, extent.width, extent.height * extent.depth, site);
}

// Copies. The plain ones are inlined, so that the compiler can tell the size of an array that is copied.

#define PB_END(address, pitch)                                                                               \
    PbCopyEnd {                                                                                              \
        address, pitch, __builtin_object_size(address, 0)                                                    \
    }
#define PB_INLINED [[gnu::always_inline]] inline cudaError_t

PB_INLINED cudaMemcpy(void *to, const void *from, size_t bytes, cudaMemcpyKind kind, PB_SITE) {
    const PbCopy copy = {"cudaMemcpy", PB_END(to, bytes), PB_END(from, bytes), bytes, 1, kind, false,
                         nullptr};
    return pb_copy(&copy, site);
}
PB_INLINED cudaMemcpyAsync(void *to, const void *from, size_t bytes, cudaMemcpyKind kind = cudaMemcpyDefault,
                           cudaStream_t stream = nullptr, PB_SITE) {
    const PbCopy copy = {
        "cudaMemcpyAsync", PB_END(to, bytes), PB_END(from, bytes), bytes, 1, kind, true, stream};
    return pb_copy(&copy, site);
}
PB_INLINED cudaMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                        size_t rows, cudaMemcpyKind kind, PB_SITE) {
    const PbCopy copy = {
        "cudaMemcpy2D", PB_END(to, to_pitch), PB_END(from, from_pitch), width, rows, kind, false, nullptr};
    return pb_copy(&copy, site);
}
PB_INLINED cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                             size_t rows, cudaMemcpyKind kind, cudaStream_t stream = nullptr, PB_SITE) {
    const PbCopy copy = {
        "cudaMemcpy2DAsync", PB_END(to, to_pitch), PB_END(from, from_pitch), width, rows, kind, true, stream};
    return pb_copy(&copy, site);
}
inline cudaError_t cudaMemcpyPeer(void *to, int, const void *from, int, size_t bytes, PB_SITE) {
    return cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToDevice, site);
}

inline cudaError_t cudaMemcpyPeerAsync(void *to, int, const void *from, int, size_t bytes,
                                       cudaStream_t stream = nullptr, PB_SITE) {
    return cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream, site);
}

inline char *pb_slice(cudaPitchedPtr memory, cudaPos corner, size_t z) {
    return static_cast<char *>(memory.ptr) + ((corner.z + z) * memory.ysize + corner.y) * memory.pitch +
           corner.x;
}
inline cudaError_t pb_copy_slices(const cudaMemcpy3DParms *copy, bool is_async, cudaStream_t stream,
                                  PbSite site) {
    cudaError_t status = cudaSuccess;
    for (size_t z = 0; z < copy->extent.depth && status == cudaSuccess; z++) {
        const PbCopy slice = {is_async ? "cudaMemcpy3DAsync" : "cudaMemcpy3D",
                              {pb_slice(copy->dstPtr, copy->dstPos, z), copy->dstPtr.pitch, SIZE_MAX},
                              {pb_slice(copy->srcPtr, copy->srcPos, z), copy->srcPtr.pitch, SIZE_MAX},
                              copy->extent.width,
                              copy->extent.height,
                              copy->kind,
                              is_async,
                              stream};
        status = pb_copy(&slice, site);
    }
    return status;
}
inline cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms *copy, PB_SITE) {
    return pb_copy_slices(copy, false, nullptr, site);
}
inline cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms *copy, cudaStream_t stream = nullptr, PB_SITE) {
    return pb_copy_slices(copy, true, stream, site);
}

inline cudaError_t cudaMemset2DAsync(void *to, size_t pitch, int value, size_t width, size_t height,
                                     cudaStream_t stream = nullptr, PB_SITE) {
    const PbCopy rows = {"cudaMemset", {to, pitch, SIZE_MAX},    {},   width,
                         height,       cudaMemcpyDeviceToDevice, true, stream};
    return pb_fill(&rows, value, site);
}
inline cudaError_t cudaMemset2D(void *to, size_t pitch, int value, size_t width, size_t height, PB_SITE) {
    return cudaMemset2DAsync(to, pitch, value, width, height, nullptr, site);
}
inline cudaError_t cudaMemsetAsync(void *to, int value, size_t bytes, cudaStream_t stream = nullptr,
                                   PB_SITE) {
    return cudaMemset2DAsync(to, bytes, value, bytes, 1, stream, site);
}
inline cudaError_t cudaMemset(void *to, int value, size_t bytes, PB_SITE) {
    return cudaMemsetAsync(to, value, bytes, nullptr, site);
}
inline cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent extent,
                                     cudaStream_t stream = nullptr, PB_SITE) {
    cudaError_t status = cudaSuccess;
    for (size_t z = 0; z < extent.depth && status == cudaSuccess; z++)
        status = cudaMemset2DAsync(pb_slice(to, {}, z), to.pitch, value, extent.width, extent.height, stream,
                                   site);
    return status;
}
inline cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent extent, PB_SITE) {
    return cudaMemset3DAsync(to, value, extent, nullptr, site);
}

// Symbols

// A __device__ or __constant__ variable, given as itself or as its address cast to `const void *`.
struct PbSymbol {
    char *address;
    size_t bytes;

    template <typename T>
    PbSymbol(const T &variable) : address((char *)&variable), bytes(sizeof variable) {}
    template <typename T>
    PbSymbol(const T (&array)[]) : address((char *)array), bytes(0) {}
    template <typename T, size_t Count>
    PbSymbol(const T (&array)[Count]) : address((char *)array), bytes(sizeof array) {}
    PbSymbol(const void *&&start) : address((char *)start), bytes(0) {}
};

// Reports that host code has used a device variable directly. See bench/program/host_uses.h.
template <typename T>
T &pb_on_host(const char *name, T &variable, PB_SITE) {
    pb_host_used_symbol(name, site);
    return variable;
}

inline cudaError_t cudaGetSymbolSize(size_t *bytes, PbSymbol symbol, PB_SITE) {
    *bytes = symbol.bytes;
    return pb_symbol(symbol.address, bytes, site);
}
inline cudaError_t cudaGetSymbolAddress(void **address, PbSymbol symbol, PB_SITE) {
    *address = symbol.address;
    return pb_symbol(symbol.address, &symbol.bytes, site);
}
PB_INLINED cudaMemcpyToSymbolAsync(PbSymbol symbol, const void *from, size_t bytes, size_t offset = 0,
                                   cudaMemcpyKind kind = cudaMemcpyHostToDevice,
                                   cudaStream_t stream = nullptr, PB_SITE) {
    const PbCopy copy = {"cudaMemcpyToSymbol",
                         {symbol.address + offset, bytes, SIZE_MAX},
                         PB_END(from, bytes),
                         bytes,
                         1,
                         kind,
                         false,
                         stream};
    const cudaError_t status = pb_symbol(symbol.address, &symbol.bytes, site);
    return status == cudaSuccess ? pb_copy(&copy, site) : status;
}
PB_INLINED cudaMemcpyToSymbol(PbSymbol symbol, const void *from, size_t bytes, size_t offset = 0,
                              cudaMemcpyKind kind = cudaMemcpyHostToDevice, PB_SITE) {
    return cudaMemcpyToSymbolAsync(symbol, from, bytes, offset, kind, nullptr, site);
}
PB_INLINED cudaMemcpyFromSymbolAsync(void *to, PbSymbol symbol, size_t bytes, size_t offset = 0,
                                     cudaMemcpyKind kind = cudaMemcpyDeviceToHost,
                                     cudaStream_t stream = nullptr, PB_SITE) {
    const PbCopy copy = {"cudaMemcpyFromSymbol",
                         PB_END(to, bytes),
                         {symbol.address + offset, bytes, SIZE_MAX},
                         bytes,
                         1,
                         kind,
                         false,
                         stream};
    const cudaError_t status = pb_symbol(symbol.address, &symbol.bytes, site);
    return status == cudaSuccess ? pb_copy(&copy, site) : status;
}
PB_INLINED cudaMemcpyFromSymbol(void *to, PbSymbol symbol, size_t bytes, size_t offset = 0,
                                cudaMemcpyKind kind = cudaMemcpyDeviceToHost, PB_SITE) {
    return cudaMemcpyFromSymbolAsync(to, symbol, bytes, offset, kind, nullptr, site);
}
#undef PB_END
#undef PB_INLINED

// Streams and events. Work is done as soon as it is queued, so a query always finds it finished.

inline cudaError_t cudaStreamCreate(cudaStream_t *stream, PB_SITE) {
    return cudaStreamCreateWithFlags(stream, 0, site);
}
inline cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int, PB_SITE) {
    return cudaStreamCreateWithFlags(stream, flags, site);
}
inline cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest) {
    return *least = 0, *greatest = -5, cudaSuccess;
}
inline cudaError_t cudaStreamQuery(cudaStream_t stream, PB_SITE) {
    return cudaStreamSynchronize(stream, site);
}
inline cudaError_t cudaEventCreate(cudaEvent_t *event, unsigned flags = 0, PB_SITE) {
    return cudaEventCreateWithFlags(event, flags, site);
}
inline cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream = nullptr, unsigned = 0,
                                            PB_SITE) {
    return cudaEventRecord(event, stream, site);
}
inline cudaError_t cudaEventQuery(cudaEvent_t event, PB_SITE) {
    return cudaEventSynchronize(event, site);
}
inline cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *data, PB_SITE) {
    const cudaError_t status = cudaStreamSynchronize(stream, site);
    if (status == cudaSuccess)
        function(data);
    return status;
}
inline cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void *data,
                                         unsigned, PB_SITE) {
    callback(stream, cudaStreamSynchronize(stream, site), data);
    return cudaSuccess;
}

template <typename... Options>
cudaError_t cudaGraphInstantiate(cudaGraphExec_t *instance, cudaGraph_t graph, Options...) {
    *instance = reinterpret_cast<cudaGraphExec_t>(graph);
    return pb_no_effect({});
}
#define cudaGraphInstantiateWithFlags cudaGraphInstantiate

// Kernels' attributes. Registers are not known without nvcc, so occupancy counts threads and shared memory.

template <typename T>
cudaError_t cudaFuncSetAttribute(T *function, cudaFuncAttribute attribute, int value, PB_SITE) {
    return cudaFuncSetAttribute((const void *)function, attribute, value, site);
}
template <typename T>
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, T *, PB_SITE) {
    *attributes = {0, 0, 0, 1024, 32, 90, 90, 48 << 10};
    return pb_no_effect(site);
}
template <typename T>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, T, int threads, size_t shared_bytes,
                                                          PB_SITE) {
    const int by_warps = threads < 1 || threads > 1024 ? 0 : 64 / ((threads + 31) / 32);
    const int by_shared = static_cast<int>(233472 / (shared_bytes + 1024));
    *blocks = min(32, min(by_warps, by_shared));
    return pb_no_effect(site);
}
template <typename T>
cudaError_t cudaOccupancyMaxPotentialBlockSize(int *blocks, int *threads, T, size_t = 0, int most_threads = 0,
                                               PB_SITE) {
    *threads = most_threads > 0 ? min(most_threads, 1024) : 1024;
    *blocks = 132 * min(32, 2048 / *threads);
    return pb_no_effect(site);
}

// Hints, which change only how fast a GPU runs.

enum cudaFuncCache {
    cudaFuncCachePreferNone,
    cudaFuncCachePreferShared,
    cudaFuncCachePreferL1,
    cudaFuncCachePreferEqual
};
enum cudaSharedMemConfig {
    cudaSharedMemBankSizeDefault,
    cudaSharedMemBankSizeFourByte,
    cudaSharedMemBankSizeEightByte
};
enum cudaSharedCarveout {
    cudaSharedmemCarveoutDefault = -1,
    cudaSharedmemCarveoutMaxL1,
    cudaSharedmemCarveoutMaxShared = 100
};
enum cudaComputeMode {
    cudaComputeModeDefault,
    cudaComputeModeExclusive,
    cudaComputeModeProhibited,
    cudaComputeModeExclusiveProcess
};
enum cudaMemoryAdvise {
    cudaMemAdviseSetReadMostly = 1,
    cudaMemAdviseUnsetReadMostly,
    cudaMemAdviseSetPreferredLocation,
    cudaMemAdviseUnsetPreferredLocation,
    cudaMemAdviseSetAccessedBy,
    cudaMemAdviseUnsetAccessedBy,
};
enum cudaMemLocationType { cudaMemLocationTypeInvalid, cudaMemLocationTypeDevice, cudaMemLocationTypeHost };
struct cudaMemLocation {
    cudaMemLocationType type;
    int id;
};

inline cudaError_t cudaMemPrefetchAsync(const void *, size_t, cudaMemLocation, unsigned,
                                        cudaStream_t = nullptr, PB_SITE) {
    return pb_no_effect(site);
}
inline cudaError_t cudaMemAdvise(const void *, size_t, cudaMemoryAdvise, cudaMemLocation, PB_SITE) {
    return pb_no_effect(site);
}

// What a hint has set is not kept, so these give the defaults.
inline cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache *preference) {
    return *preference = cudaFuncCachePreferNone, cudaSuccess;
}
inline cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig *banks) {
    return *banks = cudaSharedMemBankSizeFourByte, cudaSuccess;
}
inline cudaError_t cudaGetDeviceFlags(unsigned *flags) {
    return *flags = cudaDeviceMapHost, cudaSuccess;
}
inline cudaError_t cudaStreamGetPriority(cudaStream_t, int *priority) {
    return *priority = 0, cudaSuccess;
}

#define PB_HINT(name)                                                                                        \
    template <typename... Arguments>                                                                         \
    cudaError_t name(Arguments...) {                                                                         \
        return pb_no_effect({});                                                                             \
    }
PB_HINT(cudaDeviceSetCacheConfig)
PB_HINT(cudaDeviceSetSharedMemConfig)
PB_HINT(cudaFuncSetCacheConfig)
PB_HINT(cudaFuncSetSharedMemConfig)
PB_HINT(cudaGraphDestroy)
PB_HINT(cudaGraphExecDestroy)
PB_HINT(cudaCtxResetPersistingL2Cache)
PB_HINT(cudaInitDevice)
PB_HINT(cudaMemAdvise)
PB_HINT(cudaMemPrefetchAsync)
PB_HINT(cudaProfilerStart)
PB_HINT(cudaProfilerStop)
PB_HINT(cudaSetDeviceFlags)
PB_HINT(cudaStreamAttachMemAsync)
#undef PB_HINT

// Calls that need a GPU, declared so that a program builds, and runs for as long as it does not make them.

#define PB_LACKING(name)                                                                                     \
    template <typename... Arguments>                                                                         \
    cudaError_t name(Arguments...) {                                                                         \
        return pb_unsupported(#name, {});                                                                    \
    }
PB_LACKING(cudaDeviceDisablePeerAccess)
PB_LACKING(cudaDeviceEnablePeerAccess)
PB_LACKING(cudaLaunchCooperativeKernel)
#undef PB_LACKING
#undef PB_SITE
