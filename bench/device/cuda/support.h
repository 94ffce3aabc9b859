/* The harness's own kernels. */
#ifndef DEVICE_CUDA_SUPPORT_H
#define DEVICE_CUDA_SUPPORT_H

#include <cuda_runtime_api.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Lives in host memory that the device can see. */
typedef struct Gate {
    volatile int open, expired;
} Gate;

/* Holds the stream until the host opens the gate, or gives up and marks it expired. */
cudaError_t launch_gate(Gate *gate, double limit_seconds, cudaStream_t stream);

/* Reads `bytes` of zeros, a multiple of 16, which pushes all else out of L2 and leaves no dirty line. */
cudaError_t launch_evict(void *zeros, int64_t bytes, int multiprocessors, cudaStream_t stream);

/* Adds a hash of the data to *sum, which is in device memory. */
cudaError_t launch_checksum(const void *data, int64_t bytes, uint64_t *sum, int multiprocessors,
                            cudaStream_t stream);

#ifdef __cplusplus
}
#endif
#endif
