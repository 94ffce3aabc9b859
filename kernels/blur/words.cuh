// Reading and writing rows of bytes in whole words, wherever in memory the rows begin.
#pragma once

#include "kernels/blur/image.cuh"
#include "kernels/common/copies.cuh"
#include "kernels/common/warp.cuh"

#include <climits>
#include <cstring>
#include <type_traits>

namespace {

template <int N>
struct alignas(4 * N) Words {
    unsigned word[N];
};

// A shorter row would let a StripeReader overshoot into more than the next one.
constexpr int SHORTEST_ROW = 32;

__host__ __device__ inline unsigned low_bits(const void *address) {
    return static_cast<unsigned>(reinterpret_cast<uintptr_t>(address));
}

// One load, of 1, 2 or 4 aligned words.
template <int N>
__device__ inline void load_words(const uint8_t *from, unsigned *to) {
    using Vector = std::conditional_t<N == 1, unsigned, std::conditional_t<N == 2, uint2, uint4>>;
    const Vector words = __ldg(reinterpret_cast<const Vector *>(from));
    memcpy(to, &words, sizeof words);
}

// One thread's stripe of the image: N words of each row, from byte x on. Step 0 is row y, and each step moves
// by `direction`. Whatever is outside the image reads as zero. Reading has two halves, `request` and
// `receive`, so that many rows can be on their way at once.
//
// Unless every row is ALIGNED, it loads the aligned words around its bytes and shifts them into place. In the
// first and last corner of the image those would lie outside the buffer, so there it goes byte by byte.
template <int N, bool ALIGNED>
class StripeReader {
  public:
    static constexpr int GRAIN = 2 * N; // bytes of an unaligned stripe's loads: three of them cover it
    struct Request {
        unsigned word[ALIGNED ? N : N + GRAIN / 4];
    };

    // It touches no row from `end_step` on.
    __device__ StripeReader(const BlurImage &image, int x, int y, int direction, int end_step) {
        const int pitch = image.width * image.channels;
        const bool inside = x >= 0 && x < pitch;
        const bool first = !ALIGNED && x == 0;
        const bool last = !ALIGNED && x + 4 * N + GRAIN > pitch;
        const int rows = inside ? image.height - first - last : 0;
        origin_ = image.input + int64_t{y} * pitch + x;
        stride_ = direction * pitch;
        skew_ = low_bits(image.input + int64_t{y} * pitch);
        first_step_ = direction > 0 ? first - y : y - first - rows + 1;
        end_step_ = min(first_step_ + rows, end_step);
        corner_step_ = inside && (first || last) ? ((first ? 0 : image.height - 1) - y) * direction : NOWHERE;
        bytes_ = pitch - x;
    }

    template <int ROWS>
    __device__ void request(int step, Request (&requests)[ROWS]) const {
        const uint8_t *row = origin_ + int64_t{stride_} * step;
        const int from = first_step_ - step;
        const int to = end_step_ - step;
        if (from <= 0 && to >= ROWS) {
#pragma unroll
            for (int k = 0; k < ROWS; k++, row += stride_)
                requests[k] = load(row);
            return;
        }
#pragma unroll
        for (int k = 0; k < ROWS; k++)
            requests[k] = {};
        if (from >= to)
            return;
#pragma unroll
        for (int k = 0; k < ROWS; k++, row += stride_)
            if (k >= from && k < to)
                requests[k] = load(row);
    }

    template <int ROWS>
    __device__ void receive(int step, const Request (&requests)[ROWS], Words<N> (&rows)[ROWS]) const {
#pragma unroll
        for (int k = 0; k < ROWS; k++)
            rows[k] = shifted(requests[k], skew_ + static_cast<unsigned>(stride_) * (step + k));
        if (!ALIGNED && corner_step_ != NOWHERE)
            mend_side(step, rows);
    }

  private:
    static constexpr int NOWHERE = INT_MAX;

    // Clears what belongs to the next row, and fetches the corner if it is among these rows.
    template <int ROWS>
    __device__ void mend_side(int step, Words<N> (&rows)[ROWS]) const {
#pragma unroll
        for (int i = 0; i < N; i++) {
            const unsigned inside = __funnelshift_rc(~0U, 0, 32 - 8 * min(max(bytes_ - 4 * i, 0), 4));
#pragma unroll
            for (int k = 0; k < ROWS; k++)
                rows[k].word[i] &= inside;
        }
        if (corner_step_ < step || corner_step_ >= step + ROWS)
            return;
        const Words<N> corner = load_bytes(origin_ + int64_t{stride_} * corner_step_);
#pragma unroll
        for (int k = 0; k < ROWS; k++)
            if (step + k == corner_step_)
                rows[k] = corner;
    }

    __device__ static Request load(const uint8_t *row) {
        constexpr int WORDS = ALIGNED ? N : GRAIN / 4;
        if constexpr (!ALIGNED) // NOLINTNEXTLINE(performance-no-int-to-ptr): a mask is one instruction
            row = reinterpret_cast<const uint8_t *>(reinterpret_cast<uintptr_t>(row) & -uintptr_t{GRAIN});
        Request request;
#pragma unroll
        for (int i = 0; i < (ALIGNED ? 1 : 3); i++)
            load_words<WORDS>(row + i * GRAIN, request.word + i * WORDS);
        return request;
    }

    __device__ Words<N> shifted(Request request, unsigned skew) const {
        Words<N> row;
        if constexpr (GRAIN == 8 && !ALIGNED) {
#pragma unroll
            for (int i = 0; i <= N; i++)
                request.word[i] = skew & 4 ? request.word[i + 1] : request.word[i];
        }
#pragma unroll
        for (int i = 0; i < N; i++)
            if constexpr (ALIGNED)
                row.word[i] = request.word[i];
            else
                row.word[i] = __funnelshift_r(request.word[i], request.word[i + 1], 8 * skew);
        return row;
    }

    __device__ Words<N> load_bytes(const uint8_t *row) const {
        Words<N> words = {};
#pragma unroll
        for (int i = 0; i < 4 * N; i++)
            if (i < bytes_)
                words.word[i / 4] |= unsigned{row[i]} << i % 4 * 8;
        return words;
    }

    const uint8_t *origin_;
    int stride_, first_step_, end_step_, corner_step_, bytes_;
    unsigned skew_;
};

template <int TURNS, int SKIPPED_WORDS>
__device__ inline void store_shifted(const uint4 *from, uint4 *to, int count, int shift, int lane) {
#pragma unroll
    for (int turn = 0; turn < TURNS; turn++) {
        const int i = lane + WARP * turn;
        if (i >= count)
            continue;
        const uint4 a = from[i];
        const uint4 b = from[i + 1];
        const unsigned both[] = {a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w};
        const unsigned *word = both + SKIPPED_WORDS;
        to[i] =
            make_uint4(__funnelshift_r(word[0], word[1], shift), __funnelshift_r(word[1], word[2], shift),
                       __funnelshift_r(word[2], word[3], shift), __funnelshift_r(word[3], word[4], shift));
    }
}

// A warp copies up to TURNS * 512 bytes from shared memory to any address: 16 aligned bytes a lane, and the
// odd bytes at either end one a lane. It may read 16 bytes past the end of `from`.
template <int TURNS>
__device__ inline void store_unaligned(const uint4 *from, uint8_t *to, int bytes, int lane) {
    const int head = min(static_cast<int>(-low_bits(to) % 16), bytes);
    const int count = (bytes - head) >> 4;
    auto *body = reinterpret_cast<uint4 *>(to + head);
    if (head < 8)
        head < 4 ? store_shifted<TURNS, 0>(from, body, count, 8 * head, lane)
                 : store_shifted<TURNS, 1>(from, body, count, 8 * head, lane);
    else
        head < 12 ? store_shifted<TURNS, 2>(from, body, count, 8 * head, lane)
                  : store_shifted<TURNS, 3>(from, body, count, 8 * head, lane);
    const int odd = lane < head ? lane : lane + 16 * count;
    if (odd < bytes)
        to[odd] = reinterpret_cast<const uint8_t *>(from)[odd];
}

} // namespace
