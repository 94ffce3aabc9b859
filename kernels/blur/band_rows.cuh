// How a thread of `banded` reads its bytes of each row, and how it divides and writes them.
#pragma once

#include "kernels/blur/bands.cuh"
#include "kernels/blur/divide.cuh"

namespace {

// One thread's RUN bytes of successive rows, with zeros outside the image. A row that is not ALIGNED comes as
// the aligned words around them. In the image's first and last row those could lie outside the buffer, so
// there it comes byte by byte.
template <bool ALIGNED>
class RowReader {
  public:
    __device__ RowReader(const BlurImage &image, int x, int y)
        : pitch_(image.width * image.channels), bytes_(pitch_ - x), y_(y), height_(image.height),
          from_(image.input + int64_t{y} * pitch_ + x) {}

    __device__ void request() {
        const unsigned margin = ALIGNED ? 0 : 1;
        skew_ = ALIGNED ? 0 : low_bits(from_) % GRAIN;
        if (y_ - margin < height_ - 2 * margin && bytes_ > 0) {
#pragma unroll
            for (int i = 0; i < WORDS; i += GRAIN / 4)
                load_words<GRAIN / 4>(from_ - skew_ + 4 * i, words_ + i);
        } else {
            uint64_t low = 0, high = 0;
#pragma unroll 1
            for (int i = min(bytes_, RUN) - 1; !ALIGNED && y_ < height_ && i >= 0; i--) {
                high = high << 8 | low >> 56;
                low = low << 8 | from_[i];
            }
            const uint64_t both[] = {low, high, 0, 0};
            memcpy(words_, both, sizeof words_);
            skew_ = 0;
        }
        y_++;
        from_ += pitch_;
    }

    __device__ Words<4> receive() const {
        Words<4> row;
#pragma unroll
        for (int i = 0; i < 4; i++)
            if constexpr (ALIGNED)
                row.word[i] = words_[i];
            else
                row.word[i] = __funnelshift_r(word_after_skew(i), word_after_skew(i + 1), 8 * skew_);
        if (!ALIGNED && bytes_ > 0 && bytes_ < RUN) // the rest belong to the next row
#pragma unroll
            for (int i = 0; i < 4; i++)
                row.word[i] &= __funnelshift_rc(~0U, 0, max(32 * (i + 1) - 8 * bytes_, 0));
        return row;
    }

  private:
    static constexpr int GRAIN = ALIGNED ? 16 : 8; // bytes of a load
    static constexpr int WORDS = (RUN + (ALIGNED ? 0 : GRAIN)) / 4;

    __device__ unsigned word_after_skew(int i) const {
        return skew_ & 4 ? words_[i + 1] : words_[i];
    }

    int pitch_, bytes_;
    unsigned y_, height_, skew_ = 0; // a row above the image counts as far below it
    const uint8_t *from_;
    unsigned words_[WORDS] = {};
};

// Division as a multiplication by the reciprocal, rounded up, and a shift.
struct Divisor {
    unsigned reciprocal, shift;

    __device__ static Divisor of(unsigned divisor, unsigned shift) {
        return {static_cast<unsigned>(((uint64_t{1} << (32 + shift)) + divisor - 1) / divisor), shift};
    }
};

// Up to this radius a whole patch's divisor is exact with a shift of whole bytes, which costs nothing.
constexpr int WIDEST_BYTE_SHIFT = 512;

// What the sums of one row are divided by.
struct alignas(16) RowDivisors {
    Divisor rows, patch; // the second is for patches that have all their columns

    __device__ static RowDivisors of(unsigned rows, unsigned columns) {
        return {Divisor::of(rows, 31 - __clz(rows - 1)),
                Divisor::of(rows * columns, (31 - __clz(rows * columns - 1)) / 8 * 8)};
    }
};

// A row's prefix sums lie in shared memory after a halo of zeros. Each thread's run is followed by a gap of
// one word, so that the lanes of a warp never meet in a bank.
constexpr int RUN_WORDS = RUN + 1;

// From a thread's own run in shared memory to the words at either end of each of its patches, in bytes.
struct Offsets {
    int ahead[RUN], behind[RUN];

    explicit Offsets(PbBlurShape shape) {
        const auto bytes_to = [](int64_t distance) {
            return static_cast<int>(4 * (distance + (distance >> 4)));
        };
        for (int j = 0; j < RUN; j++) {
            ahead[j] = bytes_to(j + shape.radius * shape.channels);
            behind[j] = bytes_to(j - (shape.radius + 1) * shape.channels);
        }
    }
};

// The sums of a thread's RUN patches, from the row of prefix sums in which its run is `own`.
__device__ inline void subtract_prefixes(unsigned (&sums)[RUN], const unsigned *own, const Offsets &offsets) {
    const auto prefix = [&](int bytes) {
        return *reinterpret_cast<const unsigned *>(reinterpret_cast<const char *>(own) + bytes);
    };
#pragma unroll
    for (int j = 0; j < RUN; j++)
        sums[j] = prefix(offsets.ahead[j]) - prefix(offsets.behind[j]);
}

// Turns a thread's RUN sums into means.
template <int CHANNELS>
class Averager {
  public:
    __device__ Averager(const BlurImage &image, int x) {
        const int reach = image.radius * CHANNELS, pitch = image.width * CHANNELS;
        has_whole_patches_ = __all_sync(all_lanes, x >= reach && x + RUN + reach <= pitch &&
                                                       image.radius <= WIDEST_BYTE_SHIFT);
#pragma unroll
        for (int j = 0; j < RUN; j++)
            reciprocals_[j] = __fdividef(PB_BLUR_ABOVE_ONE,
                                         static_cast<float>(count_inside(min(x + j, pitch - 1) / CHANNELS,
                                                                         image.radius, image.width)));
    }

    __device__ uint4 means(unsigned (&sums)[RUN], RowDivisors by) const {
        const unsigned reciprocal = has_whole_patches_ ? by.patch.reciprocal : by.rows.reciprocal;
#pragma unroll
        for (unsigned &sum : sums)
            sum = __umulhi(sum, reciprocal);
        if (!has_whole_patches_)
#pragma unroll
            for (int j = 0; j < RUN; j++)
                sums[j] = divide(sums[j] >> by.rows.shift, reciprocals_[j]);
        const unsigned byte = has_whole_patches_ ? by.patch.shift / 8 : 0;
        const auto word = [&](int j) {
            return four_bytes(sums[j], sums[j + 1], sums[j + 2], sums[j + 3], byte);
        };
        return make_uint4(word(0), word(4), word(8), word(12));
    }

  private:
    bool has_whole_patches_; // the whole warp is far enough from the sides to share one divisor
    float reciprocals_[RUN]; // of each patch's columns: never too low, and not high enough to raise a mean
};

// Every lane of the warp calls this, to store its RUN bytes at `row + x` if they lie from `left` up to
// `right`.
template <bool ALIGNED>
__device__ inline void store_run(uint4 bytes, uint8_t *row, int x, int left, int right) {
    if constexpr (ALIGNED) {
        if (x >= left && x < right)
            *reinterpret_cast<uint4 *>(row + x) = bytes;
    } else {
        __shared__ uint4 of_warps[MOST_THREADS / WARP][WARP + 1];
        uint4 *of_warp = of_warps[threadIdx.x / WARP];
        const int lane = threadIdx.x % WARP, warp_x = x - lane * RUN, from = max(warp_x, left);
        of_warp[lane] = bytes;
        __syncwarp();
        store_unaligned<1>(of_warp + (from - warp_x) / RUN, row + from,
                           min(warp_x + WARP * RUN, right) - from, lane);
    }
}

} // namespace
