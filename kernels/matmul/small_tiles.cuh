// The kernel for products that are small, thin or shallow, where tiles of 128 x 128 would be mostly empty or
// too few. It comes in several shapes of tile, and with either kind of arithmetic.
//
// A small tile has too few sums to share among a block's warps. So the warps form groups that each hold the
// whole tile, and take different terms of every step. They add their sums up at the end, in shared memory.
// Such products wait mostly for memory, so several steps are on their way at once.
#pragma once

#include "kernels/matmul/ways.cuh"

#include <array>

namespace {
namespace small_tiles {

using parts::Cut;

// A step's part of A or of B in shared memory. Rows are an odd number of 16-byte vectors apart, so that any
// eight of them in succession lie in different banks.
template <typename T, int Rows, int Cols>
struct alignas(16) Slab {
    static constexpr int vector = 16 / sizeof(T), pitch = (Cols / vector | 1) * vector;
    T values[Rows][pitch];
};

// Walks along k through one matrix, and fills a slab at each step, with zeros outside the matrix.
template <typename T, int Rows, int Cols, int Threads, bool Down>
class Filler {
    using Target = Slab<T, Rows, Cols>;

  public:
    __device__ Filler(const Matrix<const T> &matrix, int64_t top, int64_t left)
        : aligned((reinterpret_cast<uintptr_t>(matrix.data) | matrix.pitch * sizeof(T)) % 16 == 0),
          pitch(matrix.pitch) {
        const int row = aligned ? row_of<Target::vector>() : row_of<1>(),
                  col = aligned ? col_of<Target::vector>() : col_of<1>();
        source = matrix.data + (top + row) * pitch + left + col;
        room = static_cast<int>(Down ? min(matrix.cols - left, int64_t{Cols})
                                     : min(matrix.rows - top, int64_t{Rows}));
    }

    // The step has so many `terms`.
    __device__ void start(Target &slab, int terms) {
        const int rows = Down ? terms : room, cols = Down ? room : terms;
        if (aligned)
            copy<Target::vector>(slab, rows, cols);
        else if constexpr (!through_registers)
            copy<1>(slab, rows, cols);
        else
            for_each_unit<1>(slab, rows, cols,
                             [&](int i, T &, const T *from, bool inside) { held[i] = inside ? *from : 0; });
        source += Down ? Rows * pitch : Cols;
    }

    // No asynchronous copy is narrower than four bytes, so narrower values wait in registers until here.
    __device__ void finish(Target &slab) const {
        if constexpr (through_registers)
            if (!aligned)
                for_each_unit<1>(slab, Rows, Cols, [&](int i, T &to, const T *, bool) { to = held[i]; });
    }

  private:
    static constexpr bool through_registers = sizeof(T) < 4;

    bool aligned;
    int64_t pitch;
    const T *source; // this thread's first value of the next step
    int room;        // the tile's rows of A, or its columns of B
    unsigned held[through_registers ? (Rows * Cols + Threads - 1) / Threads : 1];

    // The threads share a slab in units of `Width` values.
    template <int Width>
    __device__ static int row_of() {
        return threadIdx.x / (Cols / Width);
    }
    template <int Width>
    __device__ static int col_of() {
        return threadIdx.x % (Cols / Width) * Width;
    }

    template <int Width, typename Visit>
    __device__ void for_each_unit(Target &slab, int rows, int cols, Visit visit) const {
        constexpr int down = Threads / (Cols / Width);
        static_assert(Threads % (Cols / Width) == 0);
        const int row = row_of<Width>(), col = col_of<Width>(), below = col < cols ? rows - row : 0;
        const T *from = source;
#pragma unroll
        for (int i = 0; i * down < Rows; i++, from += down * pitch)
            if (Rows % down == 0 || row + i * down < Rows)
                visit(i, slab.values[row + i * down][col], from, i * down < below);
    }

    template <int Width>
    __device__ void copy(Target &slab, int rows, int cols) const {
        for_each_unit<Width>(slab, rows, cols, [](int, T &to, const T *from, bool inside) {
            start_copy<Width * sizeof(T)>(&to, from, inside);
        });
    }
};

// `Warp` is a warp's arithmetic on its own rows and columns. A group is Down by Across warps.
template <typename Warp, int Down, int Across, int Groups, int Depth, int BlocksPerSm>
struct Tiling {
    using T = typename Warp::Value;
    static constexpr int rows = Down * Warp::rows, cols = Across * Warp::cols, depth = Depth;
    static constexpr int threads = 32 * Down * Across * Groups, blocks_per_sm = BlocksPerSm;
    static constexpr int group_depth = Depth / Groups;

    struct Stage {
        Slab<T, rows, Depth> a;
        Slab<T, Depth, cols> b;
    };
    using Sums = Slab<float, rows, cols>[Groups];

    __device__ static void run(const Product<T> &p, const Cut &cut) {
        const parts::Share share = cut.share_of_block(p.c);
        const int warp = threadIdx.x / 32, group = warp / (Down * Across);
        const int top = warp / Across % Down * Warp::rows, left = warp % Across * Warp::cols;
        Stage *ring = pb_dynamic_shared<Stage>();
        Filler<T, rows, Depth, threads, false> a(p.a, share.top, share.first_term);
        Filler<T, Depth, cols, threads, true> b(p.b, share.first_term, share.left);
        const int last_terms = static_cast<int>(
            min(p.b.rows - share.first_term - int64_t{share.steps - 1} * Depth, int64_t{Depth}));
        Warp mine;
        const int ahead = cut.stages - 1; // steps that are being copied while one is multiplied
        let_next_kernel_start();

        for (int step = -ahead, filling = 0; step < share.steps; step++) {
            const int ready = filling < ahead ? filling + 1 : 0;
            if (step >= 0) {
                wait_for_all_but(ahead - 1);
                __syncthreads(); // this step's stage is full, and every warp has left the one before
            }
            const bool more = step + ahead < share.steps;
            if (more) {
                const int terms = step + ahead + 1 < share.steps ? Depth : last_terms;
                a.start(ring[filling].a, terms);
                b.start(ring[filling].b, terms);
            }
            group_copies();
            if (step >= 0)
                mine.template add_terms<group_depth>(ring[ready], top, left, group * group_depth);
            if (more) {
                a.finish(ring[filling].a);
                b.finish(ring[filling].b);
            }
            filling = ready;
        }
        __syncthreads();
        Sums &sums = *pb_dynamic_shared<Sums>();
        mine.put(sums[group], top, left);
        __syncthreads();
        store(sums, share);
    }

  private:
    __device__ static void wait_for_all_but(int groups) {
        if (groups < 2)
            groups == 0 ? wait_for_copies<0>() : wait_for_copies<1>();
        else
            groups == 2 ? wait_for_copies<2>() : wait_for_copies<3>();
    }

    // Adds the groups' sums, and stores them along the rows.
    __device__ static void store(const Sums &sums, const parts::Share &share) {
        const Matrix<float> &c = share.sums;
        const auto in_units_of = [&](auto unit) {
            constexpr int width = sizeof unit / sizeof(float), across = cols / width, down = threads / across;
            const int col = threadIdx.x % across * width, first = threadIdx.x / across;
            const int end =
                share.left + col < c.cols ? static_cast<int>(min(c.rows - share.top, int64_t{rows})) : 0;
            float *to = c.data + (share.top + first) * c.pitch + share.left + col;
#pragma unroll 4
            for (int row = first; row < end; row += down, to += down * c.pitch) {
                unit = reinterpret_cast<const decltype(unit) &>(sums[0].values[row][col]);
#pragma unroll
                for (int group = 1; group < Groups; group++) {
                    const auto other = reinterpret_cast<const decltype(unit) &>(sums[group].values[row][col]);
#pragma unroll
                    for (int j = 0; j < width; j++)
                        unit.value[j] += other.value[j];
                }
                *reinterpret_cast<decltype(unit) *>(to) = unit;
            }
        };
        struct Single {
            float value[1];
        };
        if ((reinterpret_cast<uintptr_t>(c.data) | c.pitch * sizeof(float)) % 16 == 0)
            in_units_of(Quad<float>{});
        else
            in_units_of(Single{});
    }
};

template <typename Tiling>
__global__ void __launch_bounds__(Tiling::threads, Tiling::blocks_per_sm)
    matmul_small_tiles(Product<typename Tiling::T> p, Cut cut) {
    Tiling::run(p, cut);
}

// FP32 multiply-adds. A lane has Rows x Cols sums, and the lanes stand LanesDown deep.
template <int Rows, int Cols, int LanesDown>
struct CudaCores {
    using Value = float;
    static constexpr int lanes_across = 32 / LanesDown, rows = Rows * LanesDown, cols = Cols * lanes_across;

    Quad<float> sums[Rows][Cols / 4] = {};

    // Bit 0 of the lane moves across and bit 1 down, for the reason that patch.cuh gives.
    __device__ static int lane_row() {
        return threadIdx.x % 32 / 4 / (lanes_across / 2) * 2 + threadIdx.x / 2 % 2;
    }
    __device__ static int lane_col() {
        return 4 * (threadIdx.x % 32 / 4 % (lanes_across / 2) * 2 + threadIdx.x % 2);
    }

    template <int Terms, typename Stage>
    __device__ void add_terms(const Stage &stage, int top, int left, int first) {
#pragma unroll
        for (int term = 0; term < Terms; term += 4) {
            Quad<float> a[Rows];
#pragma unroll
            for (int i = 0; i < Rows; i++)
                a[i] = quad_at(&stage.a.values[top + lane_row() + i * LanesDown][first + term]);
#pragma unroll
            for (int l = 0; l < 4; l++) {
                Quad<float> b[Cols / 4];
#pragma unroll
                for (int j = 0; j < Cols / 4; j++)
                    b[j] =
                        quad_at(&stage.b.values[first + term + l][left + lane_col() + 4 * j * lanes_across]);
#pragma unroll
                for (int i = 0; i < Rows; i++)
#pragma unroll
                    for (int step = 0; step < Cols; step++) {
                        const int j = i % 2 == 0 ? step : Cols - 1 - step;
                        sums[i][j / 4].value[j % 4] += a[i].value[l] * b[j / 4].value[j % 4];
                    }
            }
        }
    }

    // Adding zero makes a copy, as in Patch::store_row.
    template <typename Sums>
    __device__ void put(Sums &to, int top, int left) const {
#pragma unroll
        for (int i = 0; i < Rows; i++)
#pragma unroll
            for (int j = 0; j < Cols / 4; j++) {
                const float(&four)[4] = sums[i][j].value;
                quad_at(
                    &to.values[top + lane_row() + i * LanesDown][left + lane_col() + 4 * j * lanes_across]) =
                    {four[0] + 0, four[1] + 0, four[2] + 0, four[3] + 0};
            }
    }
};

// One compiled tile size of the kernel, with the resources that the host needs to plan its launch.
template <typename T>
struct Kernel {
    void (*function)(Product<T>, Cut);
    parts::TileShape tile;
    int threads, blocks_per_sm;
    int64_t stage_bytes, sums_bytes;

    template <typename Tiling>
    static constexpr Kernel of() {
        return {matmul_small_tiles<Tiling>,
                {Tiling::rows, Tiling::cols, Tiling::depth},
                Tiling::threads,
                Tiling::blocks_per_sm,
                sizeof(typename Tiling::Stage),
                sizeof(typename Tiling::Sums)};
    }

    static constexpr int value_bytes = sizeof(T), largest_cluster = 1;

    // Before sm_80 a thread waits for each copy, so a longer ring would gain nothing.
    static std::array<int, 2> stage_counts(const PbTarget *target) {
        return target->arch < 80 ? std::array{2, 2} : std::array{3, 5};
    }

    static bool gains_by_sharing(const PbProblem *) {
        return false;
    }

    void add_fetching(const PbProblem *problem, const Cut &, ways::Load *load) const {
        const auto is_unaligned = [&](int size) { return problem->size[size] * value_bytes % 16 != 0; };
        load->unaligned =
            static_cast<double>(is_unaligned(MATMUL_K) * tile.rows + is_unaligned(MATMUL_N) * tile.cols) /
            (tile.rows + tile.cols);
    }

    int64_t shared_bytes(const Cut &cut) const {
        return std::max(std::min(cut.stages, cut.steps) * stage_bytes, sums_bytes);
    }

    void plan(const PbProblem *problem, const Cut &cut, PbGeometry *geometry) const {
        cut.describe(problem, threads, geometry);
        geometry->shared_bytes = shared_bytes(cut);
        geometry->function = pb_function(function);
    }

    bool enqueue(const PbLaunch *launch, PbMessage *why, Cut cut) const {
        const Product<T> product = product_of<T>(launch);
        cut.partials = static_cast<float *>(launch->workspace);
        return pb_launch(launch, why, function, product, cut) &&
               parts::enqueue_adding(launch, why, cut, product.c);
    }
};

} // namespace small_tiles
} // namespace
