// FP32 accuracy from FP16 tensor cores, which are some fifteen times faster than the CUDA cores. Each value
// is split into two halves of 11 bits (halves.cuh), and a b becomes three products:
//
//     high(a) high(b) + (high(a) low(b) + low(a) high(b)) / 2^11
//
// Tensor cores truncate as they add, an error that would grow with k. So the main product starts afresh every
// 64 terms and is added to the total by the CUDA cores, which round; the corrections are too small to mind.
// Last, each result is checked against what FP16 could have lost, and doubtful tiles are redone in FP32
// (redo.cuh).
#include "kernels/matmul/tensor/halves.cuh"
#include "kernels/matmul/tensor/pipeline.cuh"
#include "kernels/matmul/tensor/redo.cuh"

extern "C" const PbKernel pb_cuda_matmul_tuned;
extern "C" double pb_cuda_matmul_tuned_estimate(const PbProblem *problem, const PbTarget *target);

namespace {
namespace split {

using namespace hopper;
using halves::Line;
using redo::Doubt;

constexpr int TILE_COLS = 128;
constexpr int LEAST_K = 128; // on shorter sums, plain FP32 is as accurate and splitting costs too much
using Ring = Pipeline<2, TILE_COLS>;
static_assert(TILE_ROWS == redo::SIDE && TILE_COLS == redo::SIDE);

struct Notes {
    const Line *rows, *cols;
    Matrix<Doubt> doubts;
};

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
constexpr int SUMS = TILE_COLS / 2; // of each thread
constexpr int HIGH = 0, LOW = 1;    // boxes

// Turns scaled sums into elements of C, and says whether all can be trusted: whether the magnitudes of their
// terms reach half the floors. The sum and half the correction are each at most that large, and seldom both
// cancel to nothing. An infinity or a NaN among the inputs has made the sum NaN, which fails the comparison.
__device__ inline bool unscale(float (&total)[SUMS], const float (&correction)[SUMS], const Line *rows,
                               const Line *cols) {
    const int lane = threadIdx.x % 32;
    const Line two_rows[2] = {rows[lane / 4], rows[lane / 4 + 8]};
    bool trusted = true;
#pragma unroll
    for (int group = 0; group < SUMS / 4; group++) {
        struct alignas(16) Pair {
            Line line[2];
        };
        const Pair two_cols = reinterpret_cast<const Pair &>(cols[group * 8 + lane % 4 * 2]);
#pragma unroll
        for (int i = 0; i < 4; i++) {
            const Line row = two_rows[i / 2], col = two_cols.line[i % 2];
            const float sum = total[4 * group + i] + correction[4 * group + i] * (1 / halves::LOW_SCALE);
            trusted &= fabsf(sum) + fabsf(correction[4 * group + i]) / 2 >= row.floor + col.floor;
            total[4 * group + i] = sum * (row.unscale * col.unscale);
        }
    }
    return __all_sync(~0U, trusted);
}

// Starts sum = a b over one stage, or adds that to the sum.
__device__ inline void multiply(float (&sum)[SUMS], const Ring::Consumer &ring, int stage, int half_a,
                                int half_b, bool add) {
#pragma unroll
    for (int slice = 0; slice < BOX / WGMMA_DEPTH; slice++)
        ptx::wgmma_f16(sum, ring.a(stage, half_a, slice), ring.b(stage, half_b, slice, 2), add || slice > 0);
}
#endif

__global__ void __launch_bounds__(THREADS, 1)
    matmul_split([[maybe_unused]] const __grid_constant__ Arguments arguments, [[maybe_unused]] Notes notes) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
    Ring::run(arguments, [&](Ring::Consumer &ring, Outbox<TILE_COLS> &outbox) {
        float fresh[SUMS] = {}, correction[SUMS] = {};
        arguments.schedule.for_each_tile([&](int index) {
            float total[SUMS] = {};
            for (int step = 0; step < arguments.schedule.steps; step++) {
                const int stage = ring.acquire();
                ptx::wgmma_begin();
                multiply(fresh, ring, stage, HIGH, HIGH, false);
                ptx::wgmma_commit();
                multiply(correction, ring, stage, HIGH, LOW, step > 0);
                multiply(correction, ring, stage, LOW, HIGH, true);
                ptx::wgmma_commit();

                ptx::wgmma_wait<1>(); // the corrections run on while the main product is added
                ptx::wgmma_collect(fresh);
#pragma unroll
                for (int i = 0; i < SUMS; i++)
                    total[i] += fresh[i];
                ptx::wgmma_collect(total); // or the compiler may put the additions after the next wait
                if (!outbox.empty())
                    outbox.send_one();
                ptx::wgmma_wait<0>();
                ring.release(stage);
            }
            ptx::wgmma_collect(correction);

            const Tile tile = arguments.schedule.locate(index);
            const int top = ring.top(tile), left = tile.col * TILE_COLS;
            outbox.expect(top, left);
            notes.doubts.at(top / WGMMA_ROWS, tile.col).of_warp[ring.warp % 4] =
                !unscale(total, correction, &notes.rows[top], &notes.cols[left]);
            outbox.take(total);
        });
    });
#endif
}

// Where everything lies in the workspace, in bytes. Rows and columns are rounded up to whole tiles.
struct Layout {
    int64_t rows, cols, depth;
    int64_t a, b, row_lines, col_lines, doubts, end;

    explicit Layout(const PbProblem *problem) {
        const int64_t m = problem->size[MATMUL_M], n = problem->size[MATMUL_N], k = problem->size[MATMUL_K];
        rows = pb_round_up(m, CLUSTER * TILE_ROWS);
        cols = pb_round_up(n, TILE_COLS);
        depth = pb_round_up(k, BOX);
        a = 0;
        b = a + m * depth * int64_t{sizeof(float)};
        row_lines = b + k * cols * int64_t{sizeof(float)};
        col_lines = row_lines + rows * int64_t{sizeof(Line)};
        doubts = col_lines + cols * int64_t{sizeof(Line)};
        end = doubts + rows / WGMMA_ROWS * (cols / TILE_COLS) * int64_t{sizeof(Doubt)};
    }
};

template <typename T>
T *in_workspace(const PbLaunch *launch, int64_t offset) {
    return reinterpret_cast<T *>(static_cast<char *>(launch->workspace) + offset);
}

Matrix<const uint16_t> read_only(const Matrix<uint16_t> &matrix) {
    return {matrix.data, matrix.rows, matrix.cols, matrix.pitch};
}

// Whether splitting beats plain FP32. The estimate is in microseconds, and is fitted as those of ways.cuh
// are.
bool pays(const PbProblem *problem, const PbTarget *target) {
    constexpr double start = 9.9, million_values = 1.49, splitting_block = 0.0107, tile = 2.6, step = 0.85;
    const int64_t m = problem->size[MATMUL_M], n = problem->size[MATMUL_N], k = problem->size[MATMUL_K];
    const int64_t blocks =
        pb_ceil_div(m, halves::BLOCK_ROWS) + pb_ceil_div(n, halves::STRIP) * halves::CLUSTER;
    const double splitting =
        double(m + n) * double(k) * 1e-6 * million_values + double(blocks) * splitting_block;
    const double multiplying =
        double(Ring::waves(problem, target)) * (tile + double(pb_ceil_div(k, BOX)) * step);
    return k >= LEAST_K && start + splitting + multiplying < pb_cuda_matmul_tuned_estimate(problem, target);
}

bool plan(const PbProblem *problem, PbDim3 block, const PbTarget *target, PbGeometry *geometry,
          PbMessage *why) {
    if (!can_run(problem, target, why))
        return false;
    if (!pays(problem, target)) {
        geometry->on_cuda_cores = true;
        return pb_cuda_matmul_tuned.plan(problem, block, target, geometry, why);
    }
    Ring::plan(problem, target, geometry);
    geometry->workspace_bytes = Layout(problem).end;
    geometry->function = pb_function(matmul_split);
    return true;
}

bool enqueue(const PbLaunch *launch, PbMessage *why) {
    if (launch->geometry.on_cuda_cores)
        return pb_cuda_matmul_tuned.enqueue(launch, why);
    const Product<float> product = product_of<float>(launch);
    const Layout at(launch->problem);
    const halves::Operand a = {
        product.a,
        {in_workspace<uint16_t>(launch, at.a), product.a.rows, 2 * at.depth, 2 * at.depth},
        in_workspace<Line>(launch, at.row_lines)};
    const halves::Operand b = {
        product.b,
        {in_workspace<uint16_t>(launch, at.b), product.b.rows, 2 * at.cols, 2 * at.cols},
        in_workspace<Line>(launch, at.col_lines)};
    const int64_t across = at.cols / TILE_COLS;
    const Notes notes = {a.lines,
                         b.lines,
                         {in_workspace<Doubt>(launch, at.doubts),
                          CONSUMERS * pb_ceil_div(product.c.rows, TILE_ROWS), across, across}};
    return halves::enqueue(launch, why, a, b, at.rows, at.cols) &&
           Ring::enqueue(launch, why, matmul_split, {read_only(a.to), read_only(b.to), product.c},
                         Start::early, notes) &&
           redo::enqueue(launch, why, notes.doubts);
}

} // namespace split
} // namespace

PB_KERNEL(matmul_split, split::plan, split::enqueue);
