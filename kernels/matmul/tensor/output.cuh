// From wgmma's registers to C. A lane's sums are scattered over rows, so each warp lays a chunk of 16 rows by
// 32 columns out in shared memory and TMA writes it as whole cache lines, while the warp goes on.
#pragma once

#include "kernels/matmul/tensor/hopper.cuh"

namespace hopper {

constexpr int CHUNK_ROWS = 16, CHUNK_COLS = 32;
constexpr int CHUNK_SUMS = CHUNK_ROWS * CHUNK_COLS / 32; // of each lane

struct Output {
    CUtensorMap map;
    Matrix<float> c;
    bool aligned; // TMA needs rows that start on 16-byte boundaries
};

inline bool describe_output(Output *output, const Matrix<float> &c, PbMessage *why) {
    output->c = c;
    output->aligned = c.pitch % 4 == 0;
    return !output->aligned || map_boxes(&output->map, c, CHUNK_ROWS, why);
}

struct alignas(1024) Chunk {
    float values[CHUNK_ROWS][CHUNK_COLS];

    // The 128-byte swizzle: a row's eight 16-byte pieces are permuted by the row's number.
    __device__ float &at(int row, int col) {
        return values[row][col ^ (row % 8 * 4)];
    }
};

// A warp fills one chunk while the other is on its way, so `index` must alternate between odd and even.
struct ChunkWriter {
    const Output &output;
    Chunk (&chunks)[2];

    // Writes `sums`, which are chunk `index` of the rows that start at (top, left) in C.
    __device__ void write(const float *sums, int index, int top, int left) const {
        const int lane = threadIdx.x % 32;
        Chunk &chunk = chunks[index % 2];
        if (lane == 0)
            ptx::tma_store_wait<1>();
        __syncwarp();
#pragma unroll
        for (int i = 0; i < CHUNK_SUMS; i += 2)
            reinterpret_cast<float2 &>(chunk.at(lane / 4 + (i & 2) * 4, i / 4 * 8 + lane % 4 * 2)) = {
                sums[i], sums[i + 1]};
        ptx::async_fence();
        __syncwarp();
        left += index * CHUNK_COLS;
        if (!output.aligned)
            copy_by_lanes(chunk, top, left + lane);
        else if (lane == 0)
            ptx::tma_store(&output.map, left, top, &chunk);
    }

    __device__ void copy_by_lanes(Chunk &chunk, int top, int col) const {
        if (!output.c.has(top, col))
            return;
        const int rows = min(CHUNK_ROWS, static_cast<int>(output.c.rows) - top);
        float *to = &output.c.at(top, col);
#pragma unroll 4
        for (int row = 0; row < rows; row++, to += output.c.pitch)
            *to = chunk.at(row, threadIdx.x % 32);
    }
};

} // namespace hopper
