// From wgmma's registers to C, without keeping the tensor cores waiting. An SM writes so slowly that a tile
// takes as long to leave as several steps take to multiply. So a warp only sets its finished sums aside, in
// shared memory and spare registers, and sends them off a chunk at a time during the next tile's first steps.
#pragma once

#include "kernels/matmul/tensor/hopper.cuh"

namespace {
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

    // A lane's sums are scattered over the rows. Laid out here, they can leave as whole cache lines.
    __device__ void fill(const float *sums) {
        const unsigned lane = ptx::fresh_lane();
#pragma unroll
        for (int i = 0; i < CHUNK_SUMS; i += 2) {
            float &first = at(lane / 4 + (i & 2) * 4, i / 4 * 8 + lane % 4 * 2);
            reinterpret_cast<float2 &>(first) = {sums[i], sums[i + 1]};
        }
    }

    // For a C that TMA cannot write: the warp stores the chunk at (top, left), a row at a time.
    template <int RowsAtOnce>
    __device__ void copy_by_lanes(const Matrix<float> &c, int top, int left, int lane) {
        if (!c.has(top, left + lane))
            return;
        const int rows = min(CHUNK_ROWS, static_cast<int>(c.rows) - top);
        float *to = &c.at(top, left + lane);
#pragma unroll RowsAtOnce
        for (int row = 0; row < rows; row++, to += c.pitch)
            *to = at(row, lane);
    }
};

// Holds the 16 rows of `Cols` results that a warp last finished, until they are sent.
template <int Cols>
struct Outbox {
    static constexpr int CHUNKS = Cols / CHUNK_COLS, PARKED = CHUNKS - 2;
    static constexpr int ROWS_AT_ONCE = Cols < 256 ? 4 : 1; // the widest tile leaves no register to spare

    const Output &output;
    Chunk (&laid_out)[2]; // one is filled while the other is on its way
    float parked[PARKED > 0 ? PARKED : 1][CHUNK_SUMS];
    int top, left;       // in C
    unsigned unsent = 0; // a bit for each chunk

    __device__ Outbox(const Output &to, Chunk (&chunks)[2]) : output(to), laid_out(chunks) {}

    // Gets ready for results that belong at (row, col), by sending whatever is left of the previous ones.
    __device__ void expect(int row, int col) {
        send_all();
        top = row;
        left = col;
        wait_for_room<0>();
    }

    __device__ void take(const float (&sums)[Cols / 2]) {
        laid_out[0].fill(&sums[0]);
        laid_out[1].fill(&sums[CHUNK_SUMS]);
#pragma unroll
        for (int i = 2 * CHUNK_SUMS; i < Cols / 2; i++)
            parked[i / CHUNK_SUMS - 2][i % CHUNK_SUMS] = sums[i];
        unsent = (1 << CHUNKS) - 1;
    }

    __device__ bool empty() const {
        return unsent == 0;
    }

    __device__ void send_one() {
        const int index = __ffs(unsent) - 1;
#pragma unroll // registers cannot be indexed, so look for the one that is next
        for (int i = 2; i < CHUNKS; i++)
            if ((unsent & -unsent) == 1U << i) {
                wait_for_room<1>();
                laid_out[i % 2].fill(parked[i - 2]);
            }
        ptx::async_fence();
        __syncwarp();
        Chunk &chunk = laid_out[index % 2];
        const int col = left + index * CHUNK_COLS;
        unsent &= unsent - 1;
        if (!output.aligned)
            chunk.copy_by_lanes<ROWS_AT_ONCE>(output.c, top, col, ptx::fresh_lane());
        else if (threadIdx.x % 32 == 0)
            ptx::tma_store(&output.map, col, top, &chunk);
        __syncwarp();
    }

    __device__ void send_all() {
#pragma unroll 1
        while (!empty())
            send_one();
    }

    template <int StillLeaving>
    __device__ void wait_for_room() const {
        ptx::tma_store_wait<StillLeaving>();
        __syncwarp();
    }
};

} // namespace hopper
} // namespace
