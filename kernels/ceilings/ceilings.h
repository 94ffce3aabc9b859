/* Kernels that measure what the hardware allows. Each is a PbKernel that picks its own block.
 *
 *   ceiling_empty   nothing: the timer's floor
 *   ceiling_copy    size[0] bytes from buffer 0 to buffer 1, by the runtime's own copy
 *   ceiling_fma     size[0] FLOPs of FP32 multiply-adds, a multiple of PB_FMA_BLOCK_FLOPS; buffer 0 is
 * scratch ceiling_tensor  at least size[0] FLOPs of 16-bit tensor-core products; buffer 0 is scratch */
#ifndef PB_CEILINGS_H
#define PB_CEILINGS_H

#include "kernels/contract.h"

enum {
    PB_FMA_THREADS = 256,
    PB_FMA_CHAINS = 16,
    PB_FMA_STEPS = 2048,
    PB_FMA_BLOCK_FLOPS = 2 * PB_FMA_THREADS * PB_FMA_CHAINS * PB_FMA_STEPS,
};

/* The FLOPs that ceiling_tensor really performs. */
double pb_ceiling_tensor_flops(const PbProblem *problem, const PbTarget *target);

#endif
