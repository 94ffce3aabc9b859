// The column warps of `fused`. Each thread slides down a stripe of the tile and publishes its sums.
#pragma once

#include "kernels/blur/fused_tile.cuh"

namespace {

constexpr int BATCH = ROW_WARPS; // rows that a thread requests at a time

template <bool ALIGNED>
using TileReader = StripeReader<STRIPE / 4, ALIGNED>;

template <bool ALIGNED>
__device__ inline TileReader<ALIGNED> tile_reader(const BlurImage &image, const Tiling &tiling,
                                                  const Tile &tile, int stripe, int end_step) {
    const int x = stripe < tiling.stripes() ? tile.x - tiling.halo + stripe * STRIPE : -STRIPE;
    return {image, x, tile.y, tile.direction, end_step};
}

// The first window needs 2 * radius rows before anything can be written, so the whole block fetches them.
template <bool ALIGNED>
__device__ inline void fill_history(const BlurImage &image, const Tiling &tiling, const Tile &tile,
                                    Stripe *history) {
    const int stripe = static_cast<int>(threadIdx.x % STRIPES);
    const int team = static_cast<int>(threadIdx.x / STRIPES);
    if (stripe >= tiling.stripes())
        return;
    const auto reader = tile_reader<ALIGNED>(image, tiling, tile, stripe, image.radius);
    for (int first = team * BATCH; first < 2 * image.radius; first += THREADS / STRIPES * BATCH) {
        typename TileReader<ALIGNED>::Request requests[BATCH];
        Stripe rows[BATCH];
        reader.request(first - image.radius, requests);
        reader.receive(first - image.radius, requests, rows);
#pragma unroll
        for (int k = 0; k < BATCH; k++)
            if (first + k < 2 * image.radius)
                history[(first + k) * tiling.stripes() + stripe] = rows[k];
    }
}

// A thread's view of the history: a ring that gives back each row 2 * radius + 1 steps after it went in.
class History {
  public:
    // A thread beyond the tile's width gets one spare slot, and then needs no branch.
    __device__ History(Stripe *history, const Tiling &tiling, int radius, int stripe)
        : pitch_(stripe < tiling.stripes() ? tiling.stripes() : 0),
          begin_(history + stripe + (pitch_ ? 0 : (2 * radius - 1) * tiling.stripes())),
          end_(begin_ + 2 * radius * pitch_), at_(begin_) {}

    __device__ ColumnSums<STRIPE / 4> total(int radius) const {
        ColumnSums<STRIPE / 4> sums;
#pragma unroll 8
        for (int i = 0; i < 2 * radius; i++)
            sums.slide(begin_[i * pitch_]);
        return sums;
    }

    // Two rows at a time, since the ring's length is even.
    __device__ void exchange(const Stripe *entering, Stripe *leaving) {
        leaving[0] = oldest_;
        leaving[1] = at_[0];
        oldest_ = at_[pitch_];
        at_[0] = entering[0];
        at_[pitch_] = entering[1];
        at_ += 2 * pitch_;
        at_ = at_ == end_ ? begin_ : at_;
    }

  private:
    int pitch_;
    Stripe *begin_, *end_, *at_;
    Stripe oldest_ = {};
};

// Asks L2 for the tile's part of a batch, a line a thread, so that the loads that follow wait only briefly.
__device__ inline void prefetch_batch(const BlurImage &image, const Tile &tile, int first_step, int thread) {
    constexpr int LINES = STRIPES / BATCH;
    const int step = first_step + thread / LINES;
    const int y = tile.y + step * tile.direction;
    const int x = thread % LINES * 128;
    if (step < tile.rows + image.radius && y >= 0 && y < image.height && x < tile.columns)
        prefetch(image.input + int64_t{y} * (image.width * image.channels) + tile.x + x);
}

// Slides down by a group's rows, and gives the sums of each.
__device__ inline void slide_group(const Stripe *entering, History &history, ColumnSums<STRIPE / 4> &sums,
                                   uint4 (&pairs)[GROUP_ROWS]) {
    Stripe leaving[GROUP_ROWS];
#pragma unroll
    for (int k = 0; k < GROUP_ROWS; k += 2)
        history.exchange(entering + k, leaving + k);
#pragma unroll
    for (int k = 0; k < GROUP_ROWS; k++) {
        sums.slide(entering[k], leaving[k]);
        pairs[k] = make_uint4(sums.pair(0), sums.pair(1), sums.pair(2), sums.pair(3));
    }
}

template <bool ALIGNED>
__device__ inline void sum_columns(const BlurImage &image, const Tiling &tiling, const Tile &tile,
                                   const SharedMemory &shared, int stripe) {
    const int radius = image.radius;
    const auto reader = tile_reader<ALIGNED>(image, tiling, tile, stripe, tile.rows + radius);
    typename TileReader<ALIGNED>::Request requests[BATCH];
    reader.request(radius, requests);
    prefetch_batch(image, tile, radius + BATCH, stripe);
    __barrier_sync(0); // the history is filled

    History history(shared.history, tiling, radius, stripe);
    ColumnSums<STRIPE / 4> sums = history.total(radius);
    for (int step = 0, turn = 0; step < tile.rows; step += BATCH, turn++) {
        Stripe entering[BATCH];
        reader.receive(step + radius, requests, entering);
        prefetch_batch(image, tile, step + radius + 2 * BATCH, stripe);
#pragma unroll
        for (int group = 0; group < GROUPS; group++) {
            uint4 pairs[GROUP_ROWS];
            slide_group(entering + group * GROUP_ROWS, history, sums, pairs);
            await(shared, Rows::EMPTY, group, turn);
#pragma unroll
            for (int k = 0; k < GROUP_ROWS; k++)
                *shared.rows[group * GROUP_ROWS + k].stripe(stripe) = pairs[k];
            announce(shared, Rows::FULL, group);
        }
        reader.request(step + radius + BATCH, requests);
    }
}

} // namespace
