// Running sums that never leave the chip. The two passes of `running` become two kinds of warp in one block,
// with the arithmetic of `packed`: column warps slide down a tile and hand each row of sums, through shared
// memory, to a row warp. The rows inside the window wait in shared memory until they leave it. So each byte
// is read once and written once, and the work a byte does not depend on the radius.
//
// A tile pays for 2 * radius rows before its first output, so tiles are as tall as can be: one to an SM.
#include "kernels/blur/fused_columns.cuh"
#include "kernels/blur/fused_rows.cuh"

#include <algorithm>

namespace {

template <int CHANNELS, bool ALIGNED>
__global__ void __launch_bounds__(THREADS, 1) blur_fused(BlurImage image, Tiling tiling) {
    const Tile tile = tile_of_block(image, tiling);
    const SharedMemory shared(tiling);
    const int thread = static_cast<int>(threadIdx.x);
    prepare_barriers(shared);
    fill_history<ALIGNED>(image, tiling, tile, shared.history);
    const int warp = __shfl_sync(all_lanes, thread / WARP, 0); // shows the compiler that the lanes agree
    if (warp < ROW_WARPS)
        sum_rows<CHANNELS>(image, tiling, tile, shared, warp, thread % WARP);
    else
        sum_columns<ALIGNED>(image, tiling, tile, shared, thread - ROW_WARPS * WARP);
}

constexpr int SECTOR = 32;          // tiles begin on one, so that two blocks do not write the same
constexpr int FEWEST_COLUMNS = 256; // below this, the halo costs more than the trip through global memory

// The height that finishes soonest, given that blocks run in waves and that each must first fill its history.
int64_t best_rows(PbBlurShape shape, int64_t across, int64_t multiprocessors) {
    int64_t best = shape.height;
    int64_t least = INT64_MAX;
    for (int64_t waves = 1; waves <= 8; waves++) {
        const int64_t down = std::max<int64_t>(waves * multiprocessors / across, 1);
        const int64_t rows = pb_round_up(pb_ceil_div(shape.height, down), ROW_WARPS);
        const int64_t blocks = across * pb_ceil_div(shape.height, rows);
        const int64_t cost = pb_ceil_div(blocks, multiprocessors) * (rows + shape.radius + 2 * ROW_WARPS);
        if (cost < least) {
            least = cost;
            best = pb_ceil_div(shape.height, down);
        }
    }
    return best;
}

// Tiles as wide as a warp's runs and the history allow, evened out. No columns if none fits.
Tiling tiling_for(PbBlurShape shape, const PbTarget *target) {
    const int64_t pitch = shape.width * shape.channels;
    const int64_t reach = shape.radius * shape.channels;
    Tiling tiling = {};
    tiling.halo = static_cast<int>(pb_round_up(reach, 16));
    tiling.side_runs = static_cast<int>(2 * (pb_ceil_div(reach, RUN) + 1));
    tiling.columns = SPAN - 2 * tiling.halo;
    while (tiling.columns >= FEWEST_COLUMNS &&
           SharedMemory::bytes(tiling, shape.radius) > target->shared_limit)
        tiling.columns -= SECTOR;
    if (tiling.columns < FEWEST_COLUMNS)
        return {};
    const int64_t across = pb_ceil_div(pitch, tiling.columns);
    tiling.columns = static_cast<int>(pb_round_up(pb_ceil_div(pitch, across), SECTOR));
    tiling.rows = static_cast<int>(best_rows(shape, across, target->multiprocessors));
    return tiling;
}

template <bool ALIGNED>
auto kernel_for(int64_t channels) {
    return channels == 1   ? blur_fused<1, ALIGNED>
           : channels == 3 ? blur_fused<3, ALIGNED>
                           : blur_fused<4, ALIGNED>;
}

auto kernel_for(PbBlurShape shape, unsigned address_bits) {
    const bool aligned = (address_bits | shape.width * shape.channels) % STRIPE == 0;
    return aligned ? kernel_for<true>(shape.channels) : kernel_for<false>(shape.channels);
}

bool plan(const PbProblem *problem, PbDim3, const PbTarget *target, PbGeometry *geometry, PbMessage *why) {
    const PbBlurShape shape = pb_blur_shape(problem);
    if (shape.radius < 1 || shape.radius > PB_BLUR_FAST_RADIUS)
        return pb_refuse(why, "its arithmetic is exact for radius 1 to %d", PB_BLUR_FAST_RADIUS);
    if (shape.width * shape.channels < SHORTEST_ROW)
        return pb_refuse(why, "it needs rows of %d bytes or more", SHORTEST_ROW);
    const Tiling tiling = tiling_for(shape, target);
    if (tiling.columns == 0)
        return pb_refuse(why, "a window of this radius does not fit in the device's shared memory");
    geometry->block = {THREADS, 1, 1};
    geometry->grid = {pb_ceil_div(shape.width * shape.channels, tiling.columns),
                      pb_ceil_div(shape.height, tiling.rows), 1};
    geometry->shared_bytes = SharedMemory::bytes(tiling, shape.radius);
    geometry->tile[PB_BLUR_WIDTH] = tiling.columns / shape.channels;
    geometry->tile[PB_BLUR_HEIGHT] = tiling.rows;
    geometry->function = pb_function(kernel_for(shape, 0));
    return true;
}

bool enqueue(const PbLaunch *launch, PbMessage *why) {
    const BlurImage image = blur_image(launch);
    const PbBlurShape shape = pb_blur_shape(launch->problem);
    return pb_launch(launch, why, kernel_for(shape, low_bits(image.input)), image,
                     tiling_for(shape, launch->target));
}

} // namespace

PB_KERNEL(blur_fused, plan, enqueue);
