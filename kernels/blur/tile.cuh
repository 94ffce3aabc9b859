// A block's pixels and their halo in shared memory, one channel at a time: used by `tiled` and `separable`.
#pragma once

#include "kernels/blur/image.cuh"

namespace {

struct SharedTile {
    int x, y;          // the calling thread's place in its block, with z folded into y
    int columns, rows; // of the block
    int pitch;         // of the tile, which is wider and higher than the block by twice the radius
};

__device__ inline SharedTile shared_tile(int radius) {
    const int columns = static_cast<int>(blockDim.x);
    return {static_cast<int>(threadIdx.x), static_cast<int>(threadIdx.z * blockDim.y + threadIdx.y), columns,
            static_cast<int>(blockDim.y * blockDim.z), columns + 2 * radius};
}

// Pixels outside the image become zero, so that the sums need no bounds checks.
__device__ inline void load_tile(const BlurImage &image, int channel, SharedTile tile, uint8_t *pixels) {
    const int left = static_cast<int>(pb_thread_col()) - tile.x - image.radius;
    const int top = static_cast<int>(pb_thread_row()) - tile.y - image.radius;
    for (int y = tile.y; y < tile.rows + 2 * image.radius; y += tile.rows)
        for (int x = tile.x; x < tile.pitch; x += tile.columns) {
            const int col = left + x;
            const int row = top + y;
            const bool inside = row >= 0 && row < image.height && col >= 0 && col < image.width;
            pixels[y * tile.pitch + x] = inside ? image.input[sample_index(image, col, row, channel)] : 0;
        }
}

__device__ inline void store_mean(const BlurImage &image, int channel, unsigned sum) {
    const int col = static_cast<int>(pb_thread_col());
    const int row = static_cast<int>(pb_thread_row());
    if (col < image.width && row < image.height)
        image.output[sample_index(image, col, row, channel)] =
            static_cast<uint8_t>(sum / patch_pixels(image, col, row));
}

// The chapter's geometry, with shared memory for the tile and `bytes_a_sum` for each of its columns in each
// row of the block.
inline bool plan_tile(const PbProblem *problem, PbDim3 block, const PbTarget *target, int64_t bytes_a_sum,
                      PbGeometry *geometry, PbMessage *why) {
    pb_cover_2d(problem, PB_BLUR_WIDTH, PB_BLUR_HEIGHT, block, geometry);
    const int64_t halo = 2 * pb_blur_shape(problem).radius;
    const int64_t rows = block.y * block.z;
    geometry->shared_bytes = (block.x + halo) * (rows + halo + rows * bytes_a_sum);
    return geometry->shared_bytes <= target->shared_limit ||
           pb_refuse(
               why, "the tile and its halo need %lld bytes of shared memory, and a block has at most %lld",
               static_cast<long long>(geometry->shared_bytes), static_cast<long long>(target->shared_limit));
}

} // namespace
