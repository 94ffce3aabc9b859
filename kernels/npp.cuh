// What the baselines that call NPP share. NPP is opened when first needed, never linked.
#pragma once

#include "kernels/kernel.cuh"
#include "kernels/vendor.h"

#include <npp.h>

// A function of libnpp<library>, such as PB_NPP_FUNCTION("if", nppiFilterBoxBorder_8u_C1R_Ctx, why).
#define PB_NPP_FUNCTION(library, name, why)                                                                  \
    (pb_npp_core(why) ? PB_VENDOR_FUNCTION("npp" library, NPP_VER_MAJOR, name, why) : nullptr)

// Every part of NPP needs libnppc, which the loader would not look for in the toolkit's folders by itself.
inline bool pb_npp_core(PbMessage *why) {
    return PB_VENDOR_FUNCTION("nppc", NPP_VER_MAJOR, nppGetLibVersion, why) != nullptr;
}

// NPP learns of the device and the stream only from this structure, which its caller must fill in.
inline bool pb_npp_context(const PbLaunch *launch, NppStreamContext *context, PbMessage *why) {
    *context = {};
    context->hStream = pb_stream(launch);
    const auto ask = [&](cudaDeviceAttr attribute, int *value) {
        return pb_cuda_ok(cudaDeviceGetAttribute(value, attribute, context->nCudaDeviceId), why);
    };
    int shared_bytes = 0;
    const bool ok = pb_cuda_ok(cudaGetDevice(&context->nCudaDeviceId), why) &&
                    pb_cuda_ok(cudaStreamGetFlags(context->hStream, &context->nStreamFlags), why) &&
                    ask(cudaDevAttrMultiProcessorCount, &context->nMultiProcessorCount) &&
                    ask(cudaDevAttrMaxThreadsPerMultiProcessor, &context->nMaxThreadsPerMultiProcessor) &&
                    ask(cudaDevAttrMaxThreadsPerBlock, &context->nMaxThreadsPerBlock) &&
                    ask(cudaDevAttrMaxSharedMemoryPerBlock, &shared_bytes) &&
                    ask(cudaDevAttrComputeCapabilityMajor, &context->nCudaDevAttrComputeCapabilityMajor) &&
                    ask(cudaDevAttrComputeCapabilityMinor, &context->nCudaDevAttrComputeCapabilityMinor);
    context->nSharedMemPerBlock = static_cast<size_t>(shared_bytes);
    return ok;
}

// A positive status is a warning, after which the work was still done.
inline bool pb_npp_ok(NppStatus status, PbMessage *why) {
    return status >= NPP_SUCCESS || pb_refuse(why, "NPP failed with status %d (see NppStatus)", status);
}
