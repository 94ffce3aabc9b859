// Running sums. A window differs from the one before it by what enters and what leaves, so each axis costs
// one addition and one subtraction a sample, whatever the radius. One kernel slides down the columns and
// another along the rows. The 32-bit column sums travel between them through global memory, which makes 10
// bytes of traffic a sample where 2 would do.
#include "kernels/blur/image.cuh"
#include "kernels/common/warp.cuh"

namespace {

constexpr int THREADS = 256;

// A running sum starts with 2r additions, which a stretch must be long enough to repay.
__host__ __device__ inline int stretch_rows(int radius) {
    return 64 + 2 * radius;
}

__host__ __device__ inline int stretch_columns(int radius) {
    return 1024 + radius / 4 * WARP;
}

// A thread walks down a stretch of one column of bytes.
__global__ void sum_columns(BlurImage image, unsigned *__restrict__ column_sums) {
    const int64_t pitch = image.width * image.channels;
    const int64_t stretch = pb_thread_index() / pitch;
    const int64_t x = pb_thread_index() % pitch;
    if (stretch * stretch_rows(image.radius) >= image.height)
        return;
    const int first = static_cast<int>(stretch) * stretch_rows(image.radius);
    const int end = min(first + stretch_rows(image.radius), image.height);
    const auto sample = [&](int y) {
        return y >= 0 && y < image.height ? __ldg(image.input + y * pitch + x) : 0;
    };

    unsigned sum = 0;
    for (int y = max(first - image.radius - 1, 0); y < min(first + image.radius, image.height); y++)
        sum += sample(y);
    for (int y = first; y < end; y++) {
        sum += sample(y + image.radius) - sample(y - image.radius - 1);
        column_sums[y * pitch + x] = sum;
    }
}

// A warp slides along a stretch of one channel of one row, 32 pixels a step. Each lane finds how its patch
// differs from the one to its left, and a prefix sum turns those differences into the patches' sums.
__global__ void sum_rows(BlurImage image, const unsigned *__restrict__ column_sums) {
    const int lane = static_cast<int>(threadIdx.x % WARP);
    const int length = stretch_columns(image.radius);
    const int stretches = (image.width + length - 1) / length;
    const int64_t warp = pb_thread_index() / WARP;
    if (warp / image.channels / stretches >= image.height)
        return;
    const int channel = static_cast<int>(warp % image.channels);
    const int first = static_cast<int>(warp / image.channels % stretches) * length;
    const int row = static_cast<int>(warp / image.channels / stretches);
    const auto column = [&](int x) {
        return x >= 0 && x < image.width ? column_sums[sample_index(image, x, row, channel)] : 0;
    };

    unsigned sum = 0;
    for (int x = first - image.radius - 1 + lane; x < first + image.radius; x += WARP)
        sum += column(x);
    sum = warp_scan(sum);
    for (int x = first + lane; x - lane < min(first + length, image.width); x += WARP) {
        const unsigned change = column(x + image.radius) - column(x - image.radius - 1);
        sum = __shfl_sync(all_lanes, sum, WARP - 1) + warp_scan(change);
        if (x < image.width)
            image.output[sample_index(image, x, row, channel)] =
                static_cast<uint8_t>(sum / patch_pixels(image, x, row));
    }
}

bool plan(const PbProblem *problem, PbDim3, const PbTarget *, PbGeometry *geometry, PbMessage *) {
    const PbBlurShape shape = pb_blur_shape(problem);
    const int length = stretch_columns(static_cast<int>(shape.radius));
    const int64_t warps = pb_ceil_div(shape.width, length) * shape.height * shape.channels;
    geometry->block = {THREADS, 1, 1};
    geometry->grid = {pb_ceil_div(warps * WARP, THREADS), 1, 1};
    geometry->workspace_bytes = shape.width * shape.height * shape.channels * int64_t{sizeof(unsigned)};
    geometry->tile[PB_BLUR_WIDTH] = WARP;
    geometry->function = pb_function(sum_rows);
    return true;
}

bool enqueue(const PbLaunch *launch, PbMessage *why) {
    const BlurImage image = blur_image(launch);
    auto *column_sums = static_cast<unsigned *>(launch->workspace);
    const int64_t threads =
        pb_ceil_div(image.height, stretch_rows(image.radius)) * image.width * image.channels;
    return pb_launch_grid(launch, why, sum_columns, pb_dim3({pb_ceil_div(threads, THREADS), 1, 1}),
                          dim3(THREADS), 0, image, column_sums) &&
           pb_launch(launch, why, sum_rows, image, column_sums);
}

} // namespace

PB_KERNEL(blur_running, plan, enqueue);
