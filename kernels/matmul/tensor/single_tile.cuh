// wgmma for products of a few microseconds, where pipeline.cuh's queue of results costs more than it saves. A
// block makes one tile, or one part of it (parts.cuh). The blocks of a cluster may share their loads, or add
// up their parts (cluster_sums.cuh).
#pragma once

#include "kernels/matmul/tensor/cluster_sums.cuh"
#include "kernels/matmul/tensor/padding.cuh"
#include "kernels/matmul/ways.cuh"

#include <array>

namespace {
namespace single_tile {

using namespace hopper;
using parts::Cut;

constexpr int MOST_STAGES = 12;

template <int Rows, int Cols>
struct alignas(1024) Stage {
    Bf16 a[Rows][BOX];
    Bf16 b[Cols / BOX][BOX][BOX];
};

struct Arguments {
    CUtensorMap a, b;
    Output output;
    Cut cut;
    int box_rows; // of A: hardly more than it has, since TMA is slow to fill in zeros
};

// A warpgroup for each 64 rows, and then one warp whose first thread asks for the data.
constexpr int threads_for(int rows) {
    return rows / WGMMA_ROWS * WARPGROUP + 32;
}

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
// Asks TMA for a block's data. In a cluster, the blocks side by side need the same rows of A, and those above
// each other the same columns of B. Each then fetches a slice of a box's rows, and multicasts it to the
// others.
template <int Rows, int Cols, bool Shares>
class Fetcher {
  public:
    __device__ Fetcher(const Arguments &arguments, const parts::Share &share)
        : arguments_(arguments), top_(static_cast<int>(share.top)), left_(static_cast<int>(share.left)) {
        if constexpr (Shares) {
            const auto [across_bits, down_bits] = arguments.cut.sharing;
            across_ = 1 << across_bits;
            const int down = 1 << down_bits, row = blockIdx.x & (down - 1),
                      col = blockIdx.x >> down_bits & (across_ - 1);
            for (int i = 0; i < across_; i++)
                beside_ |= 1 << (i * down + row);
            above_ = ((1 << down) - 1) << col * down;
            a_row_ = col * arguments.box_rows;
            b_row_ = row * BOX >> down_bits;
        }
    }

    __device__ void fill(Stage<Rows, Cols> &stage, int term, ptx::Barrier *full) const {
        const auto load = [&](void *to, const CUtensorMap *map, int x, int y, int ranks) {
            if (Shares && (ranks & (ranks - 1)) != 0)
                ptx::tma_multicast(to, map, x, y, full, ranks);
            else
                ptx::tma_load(to, map, x, y, full);
        };
        ptx::barrier_expect(full, across_ * arguments_.box_rows * sizeof stage.a[0] + sizeof stage.b);
        load(stage.a[a_row_], &arguments_.a, term, top_ + a_row_, beside_);
        for (int box = 0; box < Cols / BOX; box++)
            load(stage.b[box][b_row_], &arguments_.b, left_ + box * BOX, term + b_row_, above_);
    }

  private:
    const Arguments &arguments_;
    int top_, left_;
    int across_ = 1, a_row_ = 0, b_row_ = 0;
    int beside_ = 0, above_ = 0; // a bit for each block, this one too
};
#endif

template <int Rows, int Cols, bool Shares, int Threads = threads_for(Rows)>
__global__ void __launch_bounds__(Threads)
    matmul_bf16_single_tile([[maybe_unused]] const __grid_constant__ Arguments arguments) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
    __shared__ ptx::Barrier barriers[2][MOST_STAGES];
    auto *kept_barriers = ptx::kept(barriers);
    ptx::Barrier *full = kept_barriers[0], *empty = kept_barriers[1];
    constexpr int consumer_warps = Threads / 32 - 1;
    auto *ring = ptx::kept(&ptx::aligned_shared<Stage<Rows, Cols>>());
    const int warp = __shfl_sync(~0U, threadIdx.x / 32, 0), lane = threadIdx.x % 32,
              stages = arguments.cut.stages, sharing = Shares ? arguments.cut.sharing.blocks() : 1;
    if (warp == 0)
        ptx::init_barriers(barriers[0], 1);
    if (warp == 1)
        ptx::init_barriers(barriers[1], consumer_warps * sharing);
    if (warp == 2 && ptx::elect_one()) {
        ptx::prefetch_tensor_map(&arguments.a);
        ptx::prefetch_tensor_map(&arguments.b);
        if (arguments.output.aligned)
            ptx::prefetch_tensor_map(&arguments.output.map);
    }
    parts::Share share = arguments.cut.template share_of_block<Shares>(arguments.output.c);
    // TMA loads values faster than it fills in zeros. So unless k is short, a tile at the edge moves inside,
    // and makes some of its neighbour's sums again, to the same bits.
    if (arguments.cut.steps >= 4) {
        share.top = min(share.top, max(share.sums.rows - Rows, int64_t{0}));
        share.left = min(share.left, max(share.sums.cols - Cols + 7, int64_t{0}) / 8 * 8);
    }
    Shares ? ptx::cluster_sync() : __syncthreads();
    wait_for_previous_kernel();
    let_next_kernel_start();

    int stage = 0, lap = 0;
    const auto advance = [&] {
        lap ^= stage + 1 == stages;
        stage = stage + 1 == stages ? 0 : stage + 1;
    };
    if (warp == consumer_warps) {
        const Fetcher<Rows, Cols, Shares> fetcher(arguments, share);
        if (!ptx::elect_one())
            return;
        for (int step = 0; step < share.steps; step++, advance()) {
            ptx::barrier_wait(&empty[stage], lap ^ 1);
            fetcher.fill(ring[stage], static_cast<int>(share.first_term) + step * BOX, &full[stage]);
        }
        return;
    }

    float sum[Cols / 2];
    const uint64_t first_a = ptx::wgmma_operand(ring->a[warp / 4 * WGMMA_ROWS]),
                   first_b = ptx::wgmma_operand(ring->b, sizeof ring->b[0]);
    const auto start_step = [&](bool add) {
        const uint64_t a = ptx::wgmma_advance(first_a, stage * sizeof *ring),
                       b = ptx::wgmma_advance(first_b, stage * sizeof *ring);
        ptx::barrier_wait(&full[stage], lap);
        ptx::wgmma_begin();
#pragma unroll
        for (int slice = 0; slice < BOX / WGMMA_DEPTH; slice++)
            ptx::wgmma_bf16(sum, ptx::wgmma_advance(a, slice * WGMMA_DEPTH * 2),
                            ptx::wgmma_advance(b, slice * WGMMA_DEPTH * BOX * 2), add || slice > 0);
        ptx::wgmma_commit();
    };
    start_step(false);
    for (int step = 1; step < share.steps; step++) {
        const int previous = stage;
        advance();
        start_step(true);
        ptx::wgmma_wait<1>();
        if (!Shares && lane == 0)
            ptx::barrier_arrive(&empty[previous]);
        // Only a stage that will be filled again is released to the cluster, whose blocks might otherwise
        // have ended.
        if (Shares && lane < sharing && step + stages <= share.steps)
            ptx::barrier_arrive_at(&empty[previous], lane);
    }
    ptx::wgmma_wait<0>();
    ptx::wgmma_collect(sum);
    const int top = static_cast<int>(share.top) + CHUNK_ROWS * warp;

    // The ring is free once every warp is here, and the sums leave through it as whole cache lines.
    ptx::meet_threads<consumer_warps * 32>();
    Chunk *chunks = reinterpret_cast<Chunk *>(ring) + warp * (Cols / CHUNK_COLS);
    if (arguments.cut.in_cluster) {
#pragma unroll
        for (int i = 0; i < Cols / CHUNK_COLS; i++)
            chunks[i].fill(&sum[i * CHUNK_SUMS]);
        return add_parts_in_cluster<Rows, Cols, consumer_warps * 32>(reinterpret_cast<Chunk *>(ring), share,
                                                                     arguments.cut.parts);
    }
#pragma unroll
    for (int i = 0; i < Cols / CHUNK_COLS; i++) {
        const int left = static_cast<int>(share.left) + i * CHUNK_COLS;
        if (!share.sums.has(top, left))
            break;
        chunks[i].fill(&sum[i * CHUNK_SUMS]);
        ptx::async_fence();
        __syncwarp();
        if (!arguments.output.aligned)
            chunks[i].copy_by_lanes<8>(share.sums, top, left, lane);
        else if (ptx::elect_one())
            ptx::tma_store(&arguments.output.map, left, share.part * arguments.cut.part_rows + top,
                           &chunks[i]);
    }
    ptx::tma_store_wait<0>();
#endif
}

// One compiled tile size of the kernel, with the resources that the host needs to plan its launch.
struct Kernel {
    void (*alone)(Arguments), (*sharing)(Arguments);
    parts::TileShape tile;
    int64_t stage_bytes;
    int blocks_per_sm; // that the registers allow

    static constexpr int value_bytes = sizeof(Bf16), largest_cluster = LARGEST_CLUSTER;

    template <int Rows, int Cols>
    static constexpr Kernel of(int blocks_per_sm) {
        return {matmul_bf16_single_tile<Rows, Cols, false>,
                matmul_bf16_single_tile<Rows, Cols, true>,
                {Rows, Cols, BOX},
                sizeof(Stage<Rows, Cols>),
                blocks_per_sm};
    }

    auto function_for(const Cut &cut) const {
        return cut.sharing.blocks() > 1 ? sharing : alone;
    }

    // Rings that leave room for three blocks on a multiprocessor, for two, and for one.
    std::array<int, 3> stage_counts(const PbTarget *) const {
        const auto within = [&](int kibibytes) {
            return std::min(static_cast<int>(kibibytes * 1024 / stage_bytes), MOST_STAGES);
        };
        return {within(72), within(110), within(220)};
    }

    // Otherwise TMA is fast enough, and a cluster only costs time.
    static bool gains_by_sharing(const PbProblem *problem) {
        return padding::straddles(problem->size[MATMUL_K]) || padding::straddles(problem->size[MATMUL_N]);
    }

    void add_fetching(const PbProblem *problem, const Cut &cut, ways::Load *load) const {
        padding::add_fetching(problem, tile, cut.sharing, load);
    }

    int64_t shared_bytes(const Cut &cut) const {
        return std::max<int64_t>(std::min(cut.stages, cut.steps) * stage_bytes,
                                 tile.rows * tile.cols * sizeof(float)) +
               1024;
    }

    // The workspace has the padded operands, if any, and then the parts.
    static int64_t padding_bytes(const PbProblem *problem) {
        return pb_round_up(padding::workspace_bytes(problem), 1024);
    }

    void plan(const PbProblem *problem, const Cut &cut, PbGeometry *geometry) const {
        cut.describe(problem, threads_for(tile.rows), geometry);
        geometry->workspace_bytes += padding_bytes(problem);
        geometry->shared_bytes = shared_bytes(cut);
        geometry->function = pb_function(function_for(cut));
    }

    bool enqueue(const PbLaunch *launch, PbMessage *why, Cut cut) const {
        const int64_t padded = padding_bytes(launch->problem);
        cut.partials = reinterpret_cast<float *>(static_cast<char *>(launch->workspace) + padded);
        Product<Bf16> product;
        if (!padding::aligned_product(launch, &product, why))
            return false;
        const int64_t rows = std::min<int64_t>(tile.rows, product.a.rows);
        const int64_t box_rows = cut.sharing.across_bits == 0
                                     ? rows
                                     : pb_round_up(pb_ceil_div(rows, 1 << cut.sharing.across_bits), 8);
        Arguments arguments = {{}, {}, {}, cut, static_cast<int>(box_rows)};
        const Matrix<float> all_parts = {cut.partials, cut.parts * int64_t{cut.part_rows}, product.c.cols,
                                         product.c.pitch};
        const bool described =
            describe_output(&arguments.output, cut.has_partials() ? all_parts : product.c, why);
        arguments.output.c = product.c;
        Grid grid = grid_of(launch, padded > 0 ? Start::early : Start::in_turn);
        grid.cluster = cut.cluster();
        return described && map_boxes(&arguments.a, product.a, arguments.box_rows, why) &&
               map_boxes(&arguments.b, product.b, BOX >> cut.sharing.down_bits, why) &&
               launch_grid(launch, why, function_for(cut), grid, arguments) &&
               parts::enqueue_adding(launch, why, cut, product.c);
    }
};

} // namespace single_tile
} // namespace
