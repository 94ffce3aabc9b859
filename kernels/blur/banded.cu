// Running sums for windows too tall to keep in shared memory. A block takes a band of rows, as wide as the
// image if it can, and reads each row twice: as it enters the window, and as it leaves. Along a row, a
// patch's sum is the difference of two prefix sums of the column sums.
#include "kernels/blur/band_rows.cuh"
#include "kernels/common/warp.cuh"

namespace {

// With three channels, a thread's first byte may belong to any of them. This moves value c to (c + by) % 3.
template <int CHANNELS>
__device__ inline void rotate_channels(unsigned (&values)[CHANNELS], unsigned by) {
    if constexpr (CHANNELS == 3) {
        const unsigned old[] = {values[0], values[1], values[2]};
#pragma unroll
        for (int c = 0; c < 3; c++)
            values[c] = by % 3 == 0 ? old[c] : by % 3 == 1 ? old[(c + 2) % 3] : old[(c + 1) % 3];
    }
}

// Adds each byte of `entered` to its column's sum, and subtracts that of `gone`. A dot product picks it out.
__device__ inline void slide_down(unsigned (&sums)[RUN], const Words<4> &entered, const Words<4> &gone) {
#pragma unroll
    for (int j = 0; j < RUN; j++) {
        sums[j] = __dp4a(entered.word[j / 4], 1U << j % 4 * 8, sums[j]);
#ifdef __CUDACC__
        asm("dp4a.u32.s32 %0, %1, %2, %0;" : "+r"(sums[j]) : "r"(gone.word[j / 4]), "r"(0xffU << j % 4 * 8));
#else
        sums[j] -= gone.word[j / 4] >> j % 4 * 8 & 0xff;
#endif
    }
}

// For each channel, adds up the column sums of the lanes before this one, and leaves the whole warp's at
// totals[channel * WARP].
template <int CHANNELS>
__device__ inline void sum_lanes_before(unsigned (&before)[CHANNELS], const unsigned (&sums)[RUN],
                                        unsigned *totals) {
    const int lane = threadIdx.x % WARP;
#pragma unroll
    for (int j = 0; j < RUN; j++)
        before[j % CHANNELS] = sums[j] + (j < CHANNELS ? 0 : before[j % CHANNELS]);
    rotate_channels(before, threadIdx.x);
#pragma unroll
    for (int c = 0; c < CHANNELS; c++) {
        const unsigned through = warp_scan(before[c]);
        before[c] = through - before[c];
        if (lane == WARP - 1)
            totals[c * WARP] = through;
    }
}

// A turn of the loop has one barrier, and works on three rows: it writes one, stores the prefix sums of the
// next, and slides the column sums to the one after that. So all that passes between warps has two copies.
template <int CHANNELS, bool ALIGNED>
__global__ void __launch_bounds__(MOST_THREADS, 1)
    blur_banded(BlurImage image, Bands bands, Offsets offsets) {
    __shared__ unsigned warp_totals[2][CHANNELS * WARP];
    __shared__ RowDivisors divisors[MOST_ROWS];
    const int thread = threadIdx.x, lane = thread % WARP, pitch = image.width * CHANNELS;
    const int warp = __shfl_sync(all_lanes, thread / WARP, 0); // shows the compiler that the lanes agree
    const int band = blockIdx.x / bands.across, top = band * bands.rows,
              rows = min(bands.rows, image.height - top);
    const int left = blockIdx.x % bands.across * bands.columns, x = max(left - bands.halo, 0) + thread * RUN;
    RowReader<ALIGNED> entering(image, x, top + image.radius), leaving(image, x, top - image.radius - 1);
    entering.request();
    leaving.request();

    for (int row = thread; row < rows; row += blockDim.x)
        divisors[row] =
            RowDivisors::of(count_inside(top + row, image.radius, image.height), 2 * image.radius + 1);
    unsigned *zeros = pb_dynamic_shared<unsigned>();
    const int zero_words = bands.halo / RUN * RUN_WORDS, row_words = zero_words + blockDim.x * RUN_WORDS;
    for (int i = thread; i < zero_words; i += blockDim.x)
        zeros[i] = zeros[row_words + i] = 0;
    unsigned *own = zeros + zero_words + thread * RUN_WORDS;
    const int right = min(left + bands.columns, pitch);
    const bool warp_writes = __any_sync(all_lanes, x >= left && x < right);
    const unsigned *own_or_first =
        x < right ? own : own - thread * RUN_WORDS; // so that no thread reads too far
    const Averager<CHANNELS> averager(image, x);

    unsigned sums[RUN] = {}, before[CHANNELS] = {}; // the sums of the lanes before this one
    wait_for_previous_kernel();
    if (x < pitch)
        add_first_window(sums, bands, band, x / RUN, image.radius);

    // While half of the warps use shared memory, the other half do arithmetic.
    const bool writes_first = warp / 4 % 2 == 0;
    uint8_t *output = image.output + int64_t{top} * pitch;
#pragma unroll 2
    for (int turn = 0; turn < rows + 2; turn++) {
        const int parity = turn & 1;
        const auto write = [&] {
            if (turn < 2 || !warp_writes)
                return;
            unsigned patches[RUN];
            subtract_prefixes(patches, own_or_first + (parity ^ 1) * row_words, offsets);
            store_run<ALIGNED>(averager.means(patches, divisors[turn - 2]), output, x, left, right);
            output += pitch;
        };
        if (writes_first)
            write();
        if (turn >= 1 && turn <= rows) {
#pragma unroll
            for (int c = 0; c < CHANNELS; c++)
                before[c] += warp_sum(lane < warp ? warp_totals[parity ^ 1][c * WARP + lane] : 0);
            rotate_channels(before, 2 * thread);
#pragma unroll
            for (int j = 0; j < RUN; j++)
                own[parity * row_words + j] = before[j % CHANNELS] += sums[j];
        }
        if (turn < rows) {
            slide_down(sums, entering.receive(), leaving.receive());
            sum_lanes_before(before, sums, &warp_totals[parity][warp]);
            entering.request();
            leaving.request();
        }
        if (!writes_first)
            write();
        __syncthreads();
    }
}

constexpr int64_t SHARED_BYTES_A_RUN = 2 * RUN_WORDS * 4;

// The threads of a block also cover the bytes after its own that a patch reaches, even past the row's end.
int64_t threads_for(const Bands &bands) {
    return pb_round_up(((bands.across > 1 ? 2 : 1) * bands.halo + bands.columns) / RUN + 1, WARP);
}

int64_t halo_of(PbBlurShape shape) {
    return pb_round_up((shape.radius + 1) * shape.channels, RUN);
}

// The bytes of a row that a block can cover, given its threads and its shared memory.
int64_t span_of(PbBlurShape shape, const PbTarget *target) {
    constexpr int64_t static_bytes = 16 * 1024; // at most
    const int64_t runs = (target->shared_limit - static_bytes) / SHARED_BYTES_A_RUN - halo_of(shape) / RUN;
    return (std::min<int64_t>(runs / WARP * WARP, MOST_THREADS) - 1) * RUN;
}

// A row enters one band's window and leaves another's. If a window is nearly a whole number of bands, the two
// blocks read that row at nearly the same time, and the second finds it in L2. That is worth a few more rows,
// unless they are unaligned and instructions set the pace.
int rows_in_step(PbBlurShape shape, int64_t fewest) {
    constexpr int64_t most_apart = 3; // rows
    const int64_t more = shape.width * shape.channels % RUN == 0 ? fewest / 12 : 1;
    for (int64_t rows = fewest; rows <= std::min<int64_t>(fewest + more, MOST_ROWS); rows++)
        if ((2 * shape.radius + 1 + most_apart) % rows <= 2 * most_apart)
            return static_cast<int>(rows);
    return static_cast<int>(fewest);
}

// As few tiles side by side as can be, and bands that fill the GPU's waves.
Bands bands_for(PbBlurShape shape, const PbTarget *target) {
    const int64_t pitch = shape.width * shape.channels;
    const int64_t halo = halo_of(shape), room = span_of(shape, target) - halo;
    Bands bands = {};
    bands.halo = static_cast<int>(halo);
    bands.across = static_cast<int>(pitch <= room ? 1 : pb_ceil_div(pitch, room - halo));
    bands.columns = static_cast<int>(pb_round_up(pb_ceil_div(pitch, bands.across), RUN));
    bands.stripes = static_cast<int>(pb_ceil_div(pitch, RUN));
    const int64_t resident = MOST_THREADS / threads_for(bands) * target->multiprocessors;
    const int64_t waves = pb_ceil_div(pb_ceil_div(shape.height, MOST_ROWS) * bands.across, resident);
    bands.rows = rows_in_step(
        shape, std::max<int64_t>(pb_ceil_div(shape.height, waves * resident / bands.across), FEWEST_ROWS));
    bands.first_group = static_cast<int>((shape.radius + 1) / bands.rows);
    bands.last_group = static_cast<int>((shape.height + shape.radius) / bands.rows);
    return bands;
}

template <bool ALIGNED>
auto kernel_for(int64_t channels) {
    return channels == 1   ? blur_banded<1, ALIGNED>
           : channels == 3 ? blur_banded<3, ALIGNED>
                           : blur_banded<4, ALIGNED>;
}

bool plan(const PbProblem *problem, PbDim3, const PbTarget *target, PbGeometry *geometry, PbMessage *why) {
    const PbBlurShape shape = pb_blur_shape(problem);
    if (shape.radius < 1 || shape.radius > WIDEST_RADIUS)
        return pb_refuse(why, "its arithmetic is exact for radius 1 to %d", WIDEST_RADIUS);
    if (shape.width * shape.channels < SHORTEST_ROW || shape.height < 2)
        return pb_refuse(why, "it needs two or more rows, of %d bytes or more", SHORTEST_ROW);
    if (3 * halo_of(shape) > span_of(shape, target))
        return pb_refuse(why, "a patch of this radius is too wide for one block");
    const Bands bands = bands_for(shape, target);
    geometry->block = {threads_for(bands), 1, 1};
    geometry->grid = {bands.across * pb_ceil_div(shape.height, bands.rows), 1, 1};
    geometry->shared_bytes = (bands.halo / RUN + geometry->block.x) * SHARED_BYTES_A_RUN;
    geometry->workspace_bytes = int64_t{bands.last_group - bands.first_group + 1} * bands.stripes * 4 * 16;
    geometry->tile[PB_BLUR_WIDTH] = bands.columns / shape.channels;
    geometry->tile[PB_BLUR_HEIGHT] = bands.rows;
    const bool aligned = shape.width * shape.channels % RUN == 0;
    geometry->function =
        pb_function(aligned ? kernel_for<true>(shape.channels) : kernel_for<false>(shape.channels));
    return true;
}

bool enqueue(const PbLaunch *launch, PbMessage *why) {
    const BlurImage image = blur_image(launch);
    Bands bands = bands_for(pb_blur_shape(launch->problem), launch->target);
    bands.group_sums = static_cast<uint4 *>(launch->workspace);
    const bool aligned =
        (low_bits(image.input) | low_bits(image.output) | image.width * image.channels) % RUN == 0;
    const Grid groups = {(bands.last_group - bands.first_group + 1) *
                             pb_ceil_div(bands.stripes, GROUP_THREADS),
                         GROUP_THREADS};
    return launch_grid(launch, why, aligned ? sum_groups<true> : sum_groups<false>, groups, image, bands) &&
           launch_grid(launch, why,
                       aligned ? kernel_for<true>(image.channels) : kernel_for<false>(image.channels),
                       grid_of(launch, Start::early), image, bands, Offsets(pb_blur_shape(launch->problem)));
}

} // namespace

PB_KERNEL(blur_banded, plan, enqueue);
