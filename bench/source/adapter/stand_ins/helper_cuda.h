// Stands in for the header of NVIDIA's samples that checks errors, where a program's own copy is missing.
#pragma once

#ifndef checkCudaErrors

#if !defined(STRING_HELPER_H) && !defined(COMMON_HELPER_STRING_H_)
#include "helper_string.h"
#endif

#include <cuda_runtime.h>

#define checkCudaErrors(call) ((call) == 0 ? (void)0 : exit(EXIT_FAILURE))
#define getLastCudaError(message) checkCudaErrors(cudaGetLastError())

inline int findCudaDevice(int, const char **) {
    return 0;
}

inline int gpuGetMaxGflopsDeviceId() {
    return 0;
}

#endif
