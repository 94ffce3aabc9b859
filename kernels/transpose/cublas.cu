// The baseline: cuBLAS's matrix sum, as C = 1 * transpose(A) + 0 * C.
#include "kernels/cublas.cuh"
#include "kernels/transpose/transpose.h"

#include <climits>

namespace {

bool plan(const PbProblem *problem, PbDim3, const PbTarget *, PbGeometry *, PbMessage *why) {
    return (problem->size[TRANSPOSE_WIDTH] <= INT_MAX && problem->size[TRANSPOSE_HEIGHT] <= INT_MAX) ||
           pb_refuse(why, "cublasSgeam takes at most %d rows or columns", INT_MAX);
}

bool enqueue(const PbLaunch *launch, PbMessage *why) {
    const auto geam = PB_CUBLAS_FUNCTION(cublasSgeam, why);
    const cublasHandle_t handle = geam ? pb_cublas_handle(launch, why) : nullptr;
    if (!handle)
        return false;
    // cuBLAS is column-major: to it the input has `width` rows, and the output has `height`.
    const int width = static_cast<int>(launch->problem->size[TRANSPOSE_WIDTH]);
    const int height = static_cast<int>(launch->problem->size[TRANSPOSE_HEIGHT]);
    const float one = 1;
    const float zero = 0;
    float *out = pb_buffer<float>(launch, TRANSPOSE_OUT);
    return pb_cublas_ok(geam(handle, CUBLAS_OP_T, CUBLAS_OP_N, height, width, &one,
                             pb_buffer<const float>(launch, TRANSPOSE_IN), width, &zero, out, height, out,
                             height),
                        why);
}

} // namespace

PB_KERNEL(transpose_cublas, plan, enqueue);
