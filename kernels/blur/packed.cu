// Packed arithmetic in registers, for small radii. The rungs before this one spend dozens of instructions on
// each byte, where memory leaves time for about ten. Here a thread takes 16 bytes of each of a few rows in
// one load apiece, keeps its column sums two to a register, borrows its neighbours' by shuffle, and divides
// by multiplying. The radius is a template argument, since it decides which register holds which column.
#include "kernels/blur/divide.cuh"
#include "kernels/blur/pairs.cuh"

namespace {

constexpr int RUN = 16;                   // bytes of a row that a thread takes
constexpr int COLUMNS = (WARP - 2) * RUN; // that a warp writes: its outer lanes only supply the halo
constexpr int WARPS = 4;                  // of a block, one below the other

// Beyond this, reading the halo again for every few rows costs more than `fused` does.
constexpr int max_radius(int64_t channels, bool aligned) {
    return channels == 1 && aligned ? PB_BLUR_PACKED_RADIUS : PB_BLUR_PACKED_ANY_RADIUS;
}

// That a warp writes. More would share a halo among more, but leave registers for fewer warps.
__host__ __device__ constexpr int warp_rows(int64_t radius) {
    return radius <= 3 ? 6 : 8;
}

// The patch sums of a thread's run, from its column sums and those of the lanes on either side.
template <int CHANNELS, int RADIUS>
__device__ inline void sum_patches(const ColumnSums<RUN / 4> &columns, unsigned (&sums)[RUN]) {
    constexpr int REACH = RADIUS * CHANNELS;
    unsigned pairs[3 * RUN / 2];
#pragma unroll
    for (int i = 0; i < RUN / 2; i++)
        pairs[RUN / 2 + i] = columns.pair(i);
#pragma unroll
    for (int i = 0; i < RUN / 2; i++) {
        const int first_column = i / 2 * 4 + i % 2;
        if (first_column + 2 >= RUN - REACH)
            pairs[i] = __shfl_up_sync(all_lanes, pairs[RUN / 2 + i], 1);
        if (first_column < REACH)
            pairs[RUN + i] = __shfl_down_sync(all_lanes, pairs[RUN / 2 + i], 1);
    }
#pragma unroll
    for (int i = 0; i < CHANNELS; i++) {
        sums[i] = 0;
#pragma unroll
        for (int offset = -REACH; offset <= REACH; offset += CHANNELS)
            sums[i] = add_column(sums[i], 1, pairs, RUN + i + offset);
    }
#pragma unroll
    for (int i = CHANNELS; i < RUN; i++) {
        sums[i] = add_column(sums[i - CHANNELS], -1, pairs, RUN + i - REACH - CHANNELS);
        sums[i] = add_column(sums[i], 1, pairs, RUN + i + REACH);
    }
}

// A little above 1 / n, by a margin that sums as small as these never notice. Cheaper than reciprocal_of.
constexpr float ONE = PB_BLUR_ABOVE_ONE;
__constant__ const float RECIPROCAL[2 * PB_BLUR_PACKED_RADIUS + 2] = {
    0,       ONE,     ONE / 2,  ONE / 3,  ONE / 4,  ONE / 5,  ONE / 6,  ONE / 7,
    ONE / 8, ONE / 9, ONE / 10, ONE / 11, ONE / 12, ONE / 13, ONE / 14, ONE / 15};

// The reciprocals of the patch widths along the run from byte x on.
template <int CHANNELS, int RADIUS>
__device__ inline void list_reciprocals(int x, int width, float4 *reciprocals) {
    const auto of_column = [&](int i) {
        return RECIPROCAL[count_inside(min((x + i) / CHANNELS, width - 1), RADIUS, width)];
    };
#pragma unroll 1
    for (int i = 0; i < RUN; i += 4)
        reciprocals[i / 4] = make_float4(of_column(i), of_column(i + 1), of_column(i + 2), of_column(i + 3));
}

// Writes the first `bytes` of the runs of lanes 1 to 30.
template <bool ALIGNED>
__device__ inline void store_runs(uint4 means, uint8_t *output, int bytes, int lane) {
    if constexpr (ALIGNED) {
        if (lane > 0 && lane * RUN <= bytes)
            reinterpret_cast<uint4 *>(output)[lane - 1] = means;
    } else {
        __shared__ uint4 staged[WARPS][WARP];
        __syncwarp();
        staged[threadIdx.y][lane] = means;
        __syncwarp();
        store_unaligned<1>(staged[threadIdx.y] + 1, output, bytes, lane);
    }
}

template <int CHANNELS, int RADIUS, bool ALIGNED>
__global__ void __launch_bounds__(WARPS *WARP, RADIUS <= 3 ? 5 : 4) blur_packed(BlurImage image) {
    constexpr int ROWS = warp_rows(RADIUS);
    const int lane = static_cast<int>(threadIdx.x);
    const int pitch = image.width * CHANNELS;
    const int left = static_cast<int>(blockIdx.x) * COLUMNS;
    const int x = left + (lane - 1) * RUN;
    const int top = static_cast<int>((blockIdx.z * gridDim.y + blockIdx.y) * WARPS + threadIdx.y) * ROWS;

    const StripeReader<RUN / 4, ALIGNED> reader(image, x, top, 1, ROWS + RADIUS);
    typename StripeReader<RUN / 4, ALIGNED>::Request requests[ROWS + 2 * RADIUS];
    reader.request(-RADIUS, requests);

    __shared__ float4 side_reciprocals[WARPS][WARP][RUN / 4];
    float4 *of_columns = side_reciprocals[threadIdx.y][lane];
    const bool at_side =
        x >= 0 && x < pitch && (x < RADIUS * CHANNELS || x + RUN > pitch - RADIUS * CHANNELS);
    if (at_side)
        list_reciprocals<CHANNELS, RADIUS>(x, image.width, of_columns);

    Words<RUN / 4> rows[ROWS + 2 * RADIUS];
    reader.receive(-RADIUS, requests, rows);
    ColumnSums<RUN / 4> columns;
#pragma unroll
    for (int k = 0; k < 2 * RADIUS; k++)
        columns.slide(rows[k]);
    uint8_t *output = image.output + int64_t{top} * pitch + left;
#pragma unroll
    for (int k = 0; k < ROWS; k++, output += pitch) {
        if (top + k >= image.height)
            return;
        columns.slide(rows[k + 2 * RADIUS], k > 0 ? rows[k - 1] : Words<RUN / 4>{});
        unsigned sums[RUN];
        sum_patches<CHANNELS, RADIUS>(columns, sums);
        if (at_side)
            divide_each(sums, of_columns);
        const float of_rows = RECIPROCAL[count_inside(top + k, RADIUS, image.height)];
        const uint4 means = sixteen_means(sums, of_rows * (at_side ? 1 : ONE / (2 * RADIUS + 1)));
        store_runs<ALIGNED>(means, output, min(COLUMNS, pitch - left), lane);
    }
}

using Kernel = void (*)(BlurImage);

template <int CHANNELS, bool ALIGNED, int RADIUS = max_radius(CHANNELS, ALIGNED)>
Kernel kernel_for(int64_t radius) {
    if constexpr (RADIUS == 0)
        return blur_packed<1, 0, ALIGNED>;
    else
        return radius == RADIUS ? blur_packed<CHANNELS, RADIUS, ALIGNED>
                                : kernel_for<CHANNELS, ALIGNED, RADIUS - 1>(radius);
}

template <bool ALIGNED>
Kernel kernel_for(PbBlurShape shape) {
    return shape.channels == 1   ? kernel_for<1, ALIGNED>(shape.radius)
           : shape.channels == 3 ? kernel_for<3, ALIGNED>(shape.radius)
                                 : kernel_for<4, ALIGNED>(shape.radius);
}

Kernel kernel_for(PbBlurShape shape, unsigned address_bits) {
    return (address_bits | shape.width * shape.channels) % RUN == 0 ? kernel_for<true>(shape)
                                                                    : kernel_for<false>(shape);
}

bool plan(const PbProblem *problem, PbDim3, const PbTarget *, PbGeometry *geometry, PbMessage *why) {
    const PbBlurShape shape = pb_blur_shape(problem);
    if (shape.radius > max_radius(shape.channels, shape.width * shape.channels % RUN == 0))
        return pb_refuse(
            why, "it is built for radii up to %d, or %d for one channel and a width that is a multiple of %d",
            PB_BLUR_PACKED_ANY_RADIUS, PB_BLUR_PACKED_RADIUS, RUN);
    if (shape.width * shape.channels < SHORTEST_ROW)
        return pb_refuse(why, "it needs rows of %d bytes or more", SHORTEST_ROW);
    const int64_t bands = pb_ceil_div(shape.height, WARPS * warp_rows(shape.radius));
    const int64_t planes = pb_ceil_div(bands, 65535); // the most that a grid has along y
    geometry->block = {WARP, WARPS, 1};
    geometry->grid = {pb_ceil_div(shape.width * shape.channels, COLUMNS), pb_ceil_div(bands, planes), planes};
    geometry->tile[PB_BLUR_WIDTH] = COLUMNS / shape.channels;
    geometry->tile[PB_BLUR_HEIGHT] = WARPS * warp_rows(shape.radius);
    geometry->function = pb_function(kernel_for(shape, 0));
    return true;
}

bool enqueue(const PbLaunch *launch, PbMessage *why) {
    BlurImage image = blur_image(launch);
    if (image.radius == 0) { // a copy, to which channels make no difference
        image.width *= image.channels;
        image.channels = 1;
    }
    const unsigned address_bits = low_bits(image.input) | low_bits(image.output);
    return pb_launch(launch, why, kernel_for(pb_blur_shape(launch->problem), address_bits), image);
}

} // namespace

PB_KERNEL(blur_packed, plan, enqueue);
