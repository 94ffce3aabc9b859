// The host's side of the kernels that use TMA and wgmma.
#pragma once

#include "kernels/common/grid.cuh"
#include "kernels/matmul/product.cuh"
#include "kernels/ptx.cuh"

namespace {
namespace hopper {

constexpr int WARPGROUP = 128; // threads
constexpr int BOX = 64;        // 16-bit elements in a row of 128 bytes, which is what the swizzle spans
constexpr int WGMMA_ROWS = 64, WGMMA_DEPTH = 16;

// The boxes side by side that cover so many columns. wgmma leaves the rest of the last one unread.
__host__ __device__ constexpr int boxes_for(int cols) {
    return (cols + BOX - 1) / BOX;
}

// False, with the reason, unless these kernels can do this problem on this device.
inline bool can_run(const PbProblem *problem, const PbTarget *target, PbMessage *why) {
    if (target->arch != 90)
        return pb_refuse(why, "needs wgmma, which only Hopper GPUs (sm_90) have");
    constexpr int64_t longest = 1 << 29; // TMA's coordinates are 32 bits wide
    if (problem->size[MATMUL_M] > longest || problem->size[MATMUL_N] > longest ||
        problem->size[MATMUL_K] > longest)
        return pb_refuse(why, "m, n and k must be at most 2^29");
#ifdef PB_HAVE_SM90A
    return true;
#else
    return pb_refuse(why, "needs wgmma: build with 90a in -Dgpu_archs");
#endif
}

// Boxes of `box_rows` rows of 128 bytes, swizzled so that reading down a column meets no bank twice.
template <typename T>
bool map_boxes(CUtensorMap *map, const Matrix<T> &matrix, int box_rows, PbMessage *why) {
    constexpr int bytes = sizeof(T);
    return ptx::make_tensor_map(
        map,
        {bytes == 2 ? CU_TENSOR_MAP_DATA_TYPE_UINT16 : CU_TENSOR_MAP_DATA_TYPE_FLOAT32, matrix.data,
         matrix.cols, matrix.rows, matrix.pitch * bytes, 128 / bytes, box_rows, CU_TENSOR_MAP_SWIZZLE_128B},
        why);
}

} // namespace hopper
} // namespace
