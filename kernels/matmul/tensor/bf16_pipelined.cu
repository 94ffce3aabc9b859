// Load the next slices while multiplying this one. Asynchronous copies go from global to shared memory, 16
// bytes each, without passing through registers or holding up their thread. With a ring of four slices, three
// are always on their way, and the tensor cores no longer wait for memory. `tuned` is this kernel on GPUs
// that have BF16 tensor cores but no wgmma.
#include "kernels/matmul/tensor/padding.cuh"

namespace {
namespace bf16_pipelined {

constexpr int TILE = 128, DEPTH = 32, STAGES = 4, THREADS = 128;
constexpr int VECTOR = padding::VECTOR;

template <int Rows, int Cols>
struct Slice {
    Bf16 values[Rows][Cols + VECTOR]; // the padding puts any eight successive rows in different banks

    // Rows are whole vectors, padded with zeros if need be, so a vector is wholly inside or wholly outside.
    __device__ void start_filling(const Matrix<const Bf16> &from, int64_t top, int64_t left) {
        constexpr int LANES = Cols / VECTOR, PASS_ROWS = THREADS / LANES;
        const int row = threadIdx.x / LANES, col = threadIdx.x % LANES * VECTOR;
        const Bf16 *source = &from.at(top + row, left + col);
        const int rows_left = left + col < from.cols ? min(from.rows - top, int64_t{Rows}) : 0;
#pragma unroll
        for (int down = 0; down < Rows; down += PASS_ROWS, source += PASS_ROWS * from.pitch)
            ptx::copy_async(&values[row + down][col], source, row + down < rows_left);
    }

    // What this lane gives to ptx::load_matrices for the 16x16 square at (row, col).
    __device__ const Bf16 *square(int row, int col) const {
        return &values[row + threadIdx.x % 16][col + threadIdx.x % 32 / 16 * 8];
    }
};

struct Stage {
    Slice<TILE, DEPTH> a;
    Slice<DEPTH, TILE> b;
};

#if __CUDA_ARCH__ >= 800
constexpr int PATCH = 64; // a warp's square of C
using Sums = float[PATCH / 16][PATCH / 8][4];

__device__ void multiply(Sums &sum, const Stage &stage, int row, int col, int l) {
    uint32_t a[PATCH / 16][4], b[PATCH / 16][4];
#pragma unroll
    for (int i = 0; i < PATCH / 16; i++) {
        ptx::load_matrices(a[i], stage.a.square(row + 16 * i, l));
        ptx::load_matrices_transposed(b[i], stage.b.square(l, col + 16 * i));
    }
#pragma unroll
    for (int i = 0; i < PATCH / 16; i++)
#pragma unroll
        for (int j = 0; j < PATCH / 8; j++)
            ptx::mma_bf16(sum[i][j], a[i], b[j / 2][j % 2 * 2], b[j / 2][j % 2 * 2 + 1]);
}
#endif

__global__ void __launch_bounds__(THREADS, 2) matmul_bf16_pipelined([[maybe_unused]] Product<Bf16> p) {
#if __CUDA_ARCH__ >= 800
    Stage *ring = pb_dynamic_shared<Stage>();
    const int64_t top = int64_t{blockIdx.y} * TILE, left = int64_t{blockIdx.x} * TILE;
    const int row = threadIdx.x / 64 * PATCH, col = threadIdx.x / 32 % 2 * PATCH;
    const auto start_loading = [&](uint64_t step) { // past the end of k, this reads nothing
        ring[step % STAGES].a.start_filling(p.a, top, step * DEPTH);
        ring[step % STAGES].b.start_filling(p.b, step * DEPTH, left);
        ptx::copy_commit();
    };

    Sums sum = {};
#pragma unroll 1
    for (int step = 0; step < STAGES - 1; step++)
        start_loading(step);
    for (uint64_t step = 0; step * DEPTH < p.a.cols; step++) {
        ptx::copy_wait<STAGES - 2>();
        __syncthreads(); // this step's stage is full, and every warp has left the previous one
        multiply(sum, ring[step % STAGES], row, col, 0);
        start_loading(step + STAGES - 1);
        multiply(sum, ring[step % STAGES], row, col, 16);
    }
    ptx::copy_wait<0>();
#pragma unroll
    for (int i = 0; i < PATCH / 16; i++)
        store_strip<PATCH>(p.c, top + row + 16 * i, left + col, sum[i][0]);
#endif
}

bool plan(const PbProblem *problem, PbDim3, const PbTarget *target, PbGeometry *geometry, PbMessage *why) {
    cover_with_tiles(problem, TILE, TILE, DEPTH, THREADS, geometry);
    geometry->shared_bytes = STAGES * sizeof(Stage);
    geometry->workspace_bytes = padding::workspace_bytes(problem);
    geometry->function = pb_function(matmul_bf16_pipelined);
    return has_bf16_tensor_cores(target, why);
}

bool enqueue(const PbLaunch *launch, PbMessage *why) {
    Product<Bf16> product;
    return padding::aligned_product(launch, &product, why) &&
           pb_launch(launch, why, matmul_bf16_pipelined, product);
}

} // namespace bf16_pipelined
} // namespace

PB_KERNEL(matmul_bf16_pipelined, bf16_pipelined::plan, bf16_pipelined::enqueue);
