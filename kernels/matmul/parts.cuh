// Split-k, for products whose C has too few tiles to occupy the GPU. The terms of each sum are cut into
// parts, and a block makes one part of one tile. A second kernel adds the parts in a fixed order, so that
// results repeat exactly. On Hopper the blocks of a cluster can do that themselves (tensor/cluster_sums.cuh).
#pragma once

#include "kernels/common/copies.cuh"
#include "kernels/common/grid.cuh"
#include "kernels/matmul/product.cuh"

namespace {
namespace parts {

// The tile of C that one block computes, and how many values of k it takes in each step.
struct TileShape {
    int rows, cols, depth;
};

// The tiles of a cluster whose blocks share their loads: 2^across_bits side by side, and 2^down_bits down.
struct Sharing {
    int across_bits, down_bits;

    __host__ __device__ int blocks() const {
        return 1 << (across_bits + down_bits);
    }
};

// One block's share of the product.
struct Share {
    int64_t top, left, first_term;
    int part, steps;
    Matrix<float> sums; // C, or its part's copy of C
};

struct Cut {
    TileShape tile;
    unsigned across, tiles;
    int parts, steps, last_steps; // the last part may have fewer steps than the others
    int stages;                   // steps that shared memory holds
    int part_rows; // from one part's copy of C to the next: whole boxes of TMA's, and so whole quads too
    float *partials;
    bool in_cluster = false; // a tile's parts are the blocks of one cluster, and need no `partials`
    Sharing sharing = {};    // or else a cluster may be several tiles

    // Cuts the product into about as many parts as are `wanted`, none of them empty.
    static Cut of(const PbProblem *problem, TileShape tile, int64_t wanted) {
        const int64_t *size = problem->size;
        const int64_t all_steps = pb_ceil_div(size[MATMUL_K], tile.depth),
                      steps = pb_ceil_div(all_steps, wanted);
        const int64_t across = pb_ceil_div(size[MATMUL_N], tile.cols);
        return {tile,
                static_cast<unsigned>(across),
                static_cast<unsigned>(across * pb_ceil_div(size[MATMUL_M], tile.rows)),
                static_cast<int>(pb_ceil_div(all_steps, steps)),
                static_cast<int>(steps),
                static_cast<int>((all_steps - 1) % steps + 1),
                0,
                static_cast<int>(pb_round_up(size[MATMUL_M], 16)),
                nullptr};
    }

    // The same cut, with whole clusters of tiles. Those past the edge of C make nothing new.
    Cut in_clusters(Sharing cluster) const {
        Cut cut = *this;
        cut.sharing = cluster;
        cut.across = static_cast<unsigned>(pb_round_up(across, 1 << cluster.across_bits));
        cut.tiles = cut.across * static_cast<unsigned>(pb_round_up(tiles / across, 1 << cluster.down_bits));
        return cut;
    }

    int cluster() const {
        return in_cluster ? parts : sharing.blocks();
    }

    __host__ __device__ bool has_partials() const {
        return parts > 1 && !in_cluster;
    }

    template <bool Shares = false>
    __device__ Share share_of_block(const Matrix<float> &c) const {
        const unsigned run = in_cluster ? parts : tiles, slow = blockIdx.x / run, fast = blockIdx.x % run;
        const unsigned part = in_cluster ? fast : slow, index = in_cluster ? slow : fast;
        const int down_bits = Shares ? sharing.down_bits : 0;
        const unsigned column = index >> down_bits; // the tiles go down a cluster first
        const int64_t first = int64_t{part} * steps * tile.depth;
        const bool last = static_cast<int>(part) == parts - 1;
        return {int64_t{(column / across << down_bits) + (index - (column << down_bits))} * tile.rows,
                int64_t{column % across} * tile.cols,
                first,
                static_cast<int>(part),
                last ? last_steps : steps,
                {has_partials() ? partials + int64_t{part} * part_rows * c.cols : c.data, c.rows, c.cols,
                 c.pitch}};
    }

    int64_t workspace_bytes(const PbProblem *problem) const {
        const int64_t floats = has_partials() ? int64_t{parts} * part_rows * problem->size[MATMUL_N] : 0;
        return pb_round_up(floats * int64_t{sizeof(float)}, 1024);
    }

    void describe(const PbProblem *problem, int threads, PbGeometry *geometry) const {
        cover_with_tiles(problem, tile.rows, tile.cols, tile.depth, threads, geometry);
        geometry->grid = {int64_t{tiles} * parts, 1, 1};
        geometry->workspace_bytes = workspace_bytes(problem);
    }
};

constexpr int adding_threads = 128, parts_a_thread = 8;

// Four neighbours in C get 2^`lane_bits` lanes of a warp, which share the parts among them.
__global__ void __launch_bounds__(adding_threads)
    add_parts(const float *partials, int parts, int stride, int lane_bits, float *c, int count) {
    const int lane = threadIdx.x % 32, quads_a_warp = 32 >> lane_bits;
    const int at =
        4 * ((blockIdx.x * adding_threads + threadIdx.x) / 32 * quads_a_warp + (lane & (quads_a_warp - 1)));
    Quad<float> sum = {};
    wait_for_previous_kernel();
    for (int first = lane >> (5 - lane_bits); first < parts && at < count;
         first += parts_a_thread << lane_bits) {
        Quad<float> loaded[parts_a_thread];
#pragma unroll
        for (int i = 0, part = first; i < parts_a_thread; i++, part += 1 << lane_bits)
            loaded[i] = part < parts ? quad_at(partials + int64_t{part} * stride + at) : Quad<float>{};
#pragma unroll
        for (const Quad<float> &quad : loaded)
#pragma unroll
            for (int j = 0; j < 4; j++)
                sum.value[j] += quad.value[j];
    }
    for (int distance = quads_a_warp; distance < 32; distance *= 2)
#pragma unroll
        for (float &value : sum.value)
            value += __shfl_xor_sync(~0U, value, distance);
    if (lane >= quads_a_warp)
        return;
    if (reinterpret_cast<uintptr_t>(c) % 16 == 0)
        return store_quad(c, at, count, sum);
#pragma unroll
    for (int j = 0; j < 4; j++)
        if (at + j < count)
            c[at + j] = sum.value[j];
}

inline bool enqueue_adding(const PbLaunch *launch, PbMessage *why, const Cut &cut, const Matrix<float> &c) {
    int lane_bits = 0;
    while (lane_bits < 5 && parts_a_thread << lane_bits < cut.parts)
        lane_bits++;
    const int64_t count = c.rows * c.cols, threads = pb_ceil_div(count, 4) << lane_bits;
    return !cut.has_partials() ||
           launch_grid(launch, why, add_parts,
                       {pb_ceil_div(threads, adding_threads), adding_threads, 0, Start::early},
                       static_cast<const float *>(cut.partials), cut.parts,
                       static_cast<int>(cut.part_rows * c.cols), lane_bits, c.data, static_cast<int>(count));
}

} // namespace parts
} // namespace
