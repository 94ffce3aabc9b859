// The pipeline under `split` and BF16 `tuned`; docs/matmul-tensor.md explains it.
//
// A block stays on its SM and works through many tiles of C. One producer thread has TMA fill a ring of
// stages with slices of A and B, and two consumer warpgroups multiply them, each for 64 rows of the tile. The
// two blocks of a cluster take tiles one above the other, so each fetches half of B's slice for both.
#pragma once

#include "kernels/matmul/tensor/output.cuh"

#include <algorithm>

namespace {
namespace hopper {

constexpr int CONSUMERS = 2, CONSUMER_WARPS = CONSUMERS * WARPGROUP / 32;
constexpr int THREADS = (CONSUMERS + 1) * WARPGROUP;
constexpr int TILE_ROWS = CONSUMERS * WGMMA_ROWS;
constexpr int CLUSTER = 2; // blocks

struct Tile {
    int row, col; // in tiles
};

// The order of the tiles. Clusters that run together should share rows of A and columns of B in L2, so the
// order goes down a short band, then across it, and back along the next band.
struct Schedule {
    int down, across; // clusters' worth of tiles
    int band;         // its height
    int steps;        // of BOX terms, in each sum

    // Calls visit(index) for each of this block's tiles.
    template <typename Visit>
    __device__ void for_each_tile(Visit visit) const {
        for (int index = blockIdx.x / CLUSTER; index < down * across; index += gridDim.x / CLUSTER)
            visit(index);
    }

    __device__ Tile locate(unsigned index) const {
        const unsigned bands = index / (band * across), within = index % (band * across);
        const unsigned height = min(band, down - bands * band);
        const int row = (bands * band + within % height) * CLUSTER + blockIdx.x % CLUSTER,
                  col = within / height;
        return {row, bands % 2 ? across - 1 - col : col};
    }
};

struct Arguments {
    CUtensorMap a, b;
    Output output;
    Schedule schedule;
};

// A and B are matrices of 16-bit values, with `Halves` boxes side by side for each box of the product's own.
template <int Halves, int TileCols>
struct Pipeline {
    static constexpr int B_BOXES = Halves * boxes_for(TileCols);

    struct alignas(1024) Stage {
        uint16_t a[Halves][TILE_ROWS][BOX];
        uint16_t b[B_BOXES][BOX][BOX];
    };
    static constexpr int STAGES = 192 * 1024 / sizeof(Stage);

    struct Shared {
        Stage stages[STAGES];
        Chunk chunks[CONSUMER_WARPS][2];
        ptx::Barrier full[STAGES], empty[STAGES];
    };

    // A place in the ring, and the parity of the lap that it is on.
    struct Cursor {
        int stage = 0, lap = 0;

        __device__ void advance() {
            if (++stage == STAGES) {
                stage = 0;
                lap ^= 1;
            }
        }
    };

    // What a consumer warp has of the pipeline.
    struct Consumer {
        Shared &shared;
        int warp;
        Cursor next;

        // Waits for the next stage and returns its number.
        __device__ int acquire() {
            const int stage = next.stage;
            ptx::barrier_wait(&shared.full[stage], next.lap);
            next.advance();
            return stage;
        }

        // Both producers of the cluster write to this stage, so both are told.
        __device__ void release(int stage) const {
            if (threadIdx.x % 32 < CLUSTER)
                ptx::barrier_arrive_at(&shared.empty[stage], threadIdx.x % 32);
        }

        // The operands for part `slice` of a step. B's boxes are taken `stride` apart, from `box` on.
        __device__ uint64_t a(int stage, int box, int slice) const {
            const uint64_t corner = ptx::wgmma_operand(shared.stages[0].a[box][warp / 4 * WGMMA_ROWS]);
            return ptx::wgmma_advance(corner, stage * sizeof(Stage) + slice * WGMMA_DEPTH * 2);
        }
        __device__ uint64_t b(int stage, int box, int slice, int stride = 1) const {
            const uint64_t corner = ptx::wgmma_operand(shared.stages[0].b[box], stride * sizeof(Stage::b[0]));
            return ptx::wgmma_advance(corner, stage * sizeof(Stage) + slice * WGMMA_DEPTH * BOX * 2);
        }

        __device__ int top(Tile tile) const {
            return tile.row * TILE_ROWS + warp * CHUNK_ROWS;
        }
    };

    static __device__ void produce(Shared &shared, const Arguments &arguments) {
        const int steps = arguments.schedule.steps;
        Cursor next;
        bool backwards = false; // every other tile, so that it starts on the slices that are still in L2
        arguments.schedule.for_each_tile([&](int index) {
            const Tile tile = arguments.schedule.locate(index);
            for (int done = 0; done < steps; done++, next.advance()) {
                const int step = backwards ? steps - 1 - done : done;
                Stage &stage = shared.stages[next.stage];
                ptx::Barrier *full = &shared.full[next.stage];
                ptx::barrier_wait(&shared.empty[next.stage], next.lap ^ 1);
                ptx::barrier_expect(full, sizeof(Stage));
                for (int box = 0; box < Halves; box++)
                    ptx::tma_load(stage.a[box], &arguments.a, (step * Halves + box) * BOX,
                                  tile.row * TILE_ROWS, full);
                for (int box = blockIdx.x % CLUSTER; box < B_BOXES; box += CLUSTER)
                    ptx::tma_multicast(stage.b[box], &arguments.b, tile.col * Halves * TileCols + box * BOX,
                                       step * BOX, full, (1 << CLUSTER) - 1);
            }
            backwards = !backwards;
        });
    }

    // The body of a kernel. Consumer warps call consume(Consumer &, Outbox<TileCols> &) once.
    template <typename Consume>
    static __device__ void run(const Arguments &arguments, Consume consume) {
        extern __shared__ __align__(1024) unsigned char pipeline_bytes[];
        Shared &shared = reinterpret_cast<Shared &>(pipeline_bytes);
        // The shuffle tells the compiler that all lanes agree, which keeps the operands in uniform registers.
        const int warp = __shfl_sync(~0U, threadIdx.x / 32, 0);
        if (warp == 0)
            ptx::init_barriers(shared.full, 1);
        if (warp == 1)
            ptx::init_barriers(shared.empty, CLUSTER * CONSUMER_WARPS);
        if (warp == 2 && ptx::elect_one()) {
            ptx::prefetch_tensor_map(&arguments.a);
            ptx::prefetch_tensor_map(&arguments.b);
        }
        ptx::cluster_sync();
        wait_for_previous_kernel();
        let_next_kernel_start();

        if (warp >= CONSUMER_WARPS) {
            ptx::shrink_registers<24>();
            if (warp == CONSUMER_WARPS && ptx::elect_one())
                produce(shared, arguments);
        } else {
            ptx::grow_registers<240>();
            Consumer consumer = {shared, warp, {}};
            Outbox<TileCols> outbox(arguments.output, shared.chunks[warp]);
            consume(consumer, outbox);
            outbox.send_all();
            ptx::tma_store_wait<0>();
        }
        __syncwarp();
        ptx::cluster_sync(); // the other block may still be arriving at this one's barriers
    }

    static Schedule schedule(const PbProblem *problem) {
        const int64_t *size = problem->size;
        return {static_cast<int>(pb_ceil_div(size[MATMUL_M], CLUSTER * TILE_ROWS)),
                static_cast<int>(pb_ceil_div(size[MATMUL_N], TileCols)), 8 / Halves,
                static_cast<int>(pb_ceil_div(size[MATMUL_K], BOX))};
    }

    // How many tiles the busiest block makes.
    static int64_t waves(const PbProblem *problem, const PbTarget *target) {
        const Schedule order = schedule(problem);
        return pb_ceil_div(int64_t{order.down} * order.across,
                           std::max(1, target->multiprocessors / CLUSTER));
    }

    static void plan(const PbProblem *problem, const PbTarget *target, PbGeometry *geometry) {
        const Schedule order = schedule(problem);
        cover_with_tiles(problem, TILE_ROWS, TileCols, BOX, THREADS, geometry);
        // The fewest clusters that need no further wave: more would only fall out of step in L2.
        geometry->grid = {CLUSTER * pb_ceil_div(int64_t{order.down} * order.across, waves(problem, target)),
                          1, 1};
        geometry->shared_bytes = sizeof(Shared);
    }

    // Enqueues kernel(Arguments, rest...).
    template <typename Kernel, typename... Rest>
    static bool enqueue(const PbLaunch *launch, PbMessage *why, Kernel kernel,
                        const Product<uint16_t> &product, Start start, Rest... rest) {
        const PbGeometry &geometry = launch->geometry;
        Arguments arguments = {};
        arguments.schedule = schedule(launch->problem);
        return map_boxes(&arguments.a, product.a, TILE_ROWS, why) &&
               map_boxes(&arguments.b, product.b, BOX, why) &&
               describe_output(&arguments.output, product.c, why) &&
               launch_grid(launch, why, kernel,
                           {geometry.grid.x, THREADS, geometry.shared_bytes, start, CLUSTER}, arguments,
                           rest...);
    }
};

} // namespace hopper
} // namespace
