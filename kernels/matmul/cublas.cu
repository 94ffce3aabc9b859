// The baseline: cuBLAS, with FP32 sums and without TF32.
//
// cuBLAS is column-major, and a row-major matrix read that way is its transpose. Asking for B A therefore
// gives (A B) transposed, which is the row-major C, and nothing needs moving.
#include "kernels/cublas.cuh"
#include "kernels/matmul/matmul.h"

namespace {

bool plan(const PbProblem *problem, PbDim3, const PbTarget *target, PbGeometry *, PbMessage *why) {
    if (static_cast<int>(problem->param[MATMUL_DTYPE].number) == MATMUL_BF16 && target->arch < 80)
        return pb_refuse(why, "cuBLAS multiplies BF16 from compute capability 8.0 on");
    return true;
}

bool enqueue(const PbLaunch *launch, PbMessage *why) {
    const auto gemm = PB_CUBLAS_FUNCTION(cublasGemmEx_64, why);
    const cublasHandle_t handle = gemm ? pb_cublas_handle(launch, why) : nullptr;
    if (!handle)
        return false;

    const PbProblem &problem = *launch->problem;
    const int64_t m = problem.size[MATMUL_M], n = problem.size[MATMUL_N], k = problem.size[MATMUL_K];
    const bool bf16 = static_cast<int>(problem.param[MATMUL_DTYPE].number) == MATMUL_BF16;
    const cudaDataType type = bf16 ? CUDA_R_16BF : CUDA_R_32F;
    const float one = 1, zero = 0;
    // CUBLAS_COMPUTE_32F means FP32 throughout; TF32 has to be asked for by name.
    return pb_cublas_ok(gemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, launch->buffer[MATMUL_B], type,
                             n, launch->buffer[MATMUL_A], type, k, &zero, launch->buffer[MATMUL_C],
                             CUDA_R_32F, n, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT),
                        why);
}

} // namespace

PB_KERNEL(matmul_cublas, plan, enqueue);
