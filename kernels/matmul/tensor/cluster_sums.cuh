// Split-k with no second kernel. The parts of a tile are the blocks of one cluster, which can read each
// other's shared memory. Each leaves its sums there, and then adds up a share of the tile from all of them.
#pragma once

#include "kernels/matmul/parts.cuh"
#include "kernels/matmul/tensor/output.cuh"

namespace {
namespace hopper {

constexpr int LARGEST_CLUSTER = 8; // blocks

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
// A thread has LARGEST_CLUSTER loads in flight, so the fewer the parts, the more quads it takes at once.
template <int Rows, int Cols, int Threads, int MostParts>
__device__ void add_quads_of_parts(Chunk *chunks, const parts::Share &share, int parts) {
    constexpr int batch = LARGEST_CLUSTER / MostParts, across = Cols / CHUNK_COLS;
    constexpr unsigned row_quads = CHUNK_COLS / 4, chunk_quads = CHUNK_ROWS * row_quads;
    const Matrix<float> &c = share.sums;
    const int rows = static_cast<int>(min(c.rows - share.top, int64_t{Rows})),
              cols = static_cast<int>(min(c.cols - share.left, int64_t{Cols}));
    const unsigned end = (rows + CHUNK_ROWS - 1) / CHUNK_ROWS * across * chunk_quads;
    const auto row_of = [](unsigned quad) -> int {
        return quad / chunk_quads / across * CHUNK_ROWS + quad / row_quads % CHUNK_ROWS;
    };
    const auto col_of = [](unsigned quad) -> int {
        return quad / chunk_quads % across * CHUNK_COLS + quad % row_quads * 4;
    };
#pragma unroll 1
    for (unsigned first = share.part * Threads + threadIdx.x; first < end; first += batch * parts * Threads) {
        float4 loaded[batch][MostParts] = {};
#pragma unroll
        for (unsigned i = 0, quad = first; i < batch; i++, quad += parts * Threads)
#pragma unroll
            for (int part = 0; part < MostParts; part++)
                if (part < parts && row_of(quad) < rows && col_of(quad) < cols)
                    loaded[i][part] = ptx::load_from_block(
                        &chunks[quad / chunk_quads].at(quad / row_quads % CHUNK_ROWS, quad % row_quads * 4),
                        part);
#pragma unroll
        for (unsigned i = 0, quad = first; i < batch; i++, quad += parts * Threads) {
            Quad<float> sum = {};
#pragma unroll
            for (const float4 &four : loaded[i])
                sum = {sum.value[0] + four.x, sum.value[1] + four.y, sum.value[2] + four.z,
                       sum.value[3] + four.w};
            const int room = row_of(quad) < rows ? cols - col_of(quad) : 0;
            float *to = &c.at(share.top + row_of(quad), share.left + col_of(quad));
            if (c.pitch % 4 == 0 && room > 0)
                quad_at(to) = sum;
            else
#pragma unroll
                for (int j = 0; j < 4; j++)
                    if (j < room)
                        to[j] = sum.value[j];
        }
    }
}

// The first `Threads` threads of every block call this, once they have filled `chunks` with their block's
// sums. The chunks cover the tile row by row.
template <int Rows, int Cols, int Threads>
__device__ void add_parts_in_cluster(Chunk *chunks, const parts::Share &share, int parts) {
    ptx::cluster_publish();
    if (parts <= 2)
        add_quads_of_parts<Rows, Cols, Threads, 2>(chunks, share, parts);
    else if (parts <= 4)
        add_quads_of_parts<Rows, Cols, Threads, 4>(chunks, share, parts);
    else
        add_quads_of_parts<Rows, Cols, Threads, LARGEST_CLUSTER>(chunks, share, parts);
    ptx::cluster_sync(); // a block must outlive the reads of its shared memory
}
#endif

} // namespace hopper
} // namespace
