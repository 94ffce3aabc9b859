// Adds more bytes in flight: a thread loads three groups of pixels before it converts any, which is enough
// to cover memory's latency. It also takes buffers at any address at full speed: a few pixels at each end go
// one by one, so that every warp between them stores a whole cache line, and the input is read as aligned
// words and shifted into place.
#include "kernels/grayscale/pixels.cuh"

#include <algorithm>

namespace {

constexpr int threads = 256;
constexpr int groups_a_thread = 3;
constexpr int line_bytes = 128;

// The part of the image that goes by words.
struct Body {
    int64_t first_pixel, groups;
    const uint32_t *in; // the word that holds the first pixel's red
    uint32_t *out;
    unsigned shift; // bits of that word before the red
};

// At least one pixel stays outside at each end, so that the aligned words never reach beyond the buffer.
Body find_body(const uint8_t *rgb, uint8_t *gray, int64_t pixels) {
    const auto to_line = static_cast<int64_t>(line_bytes - reinterpret_cast<uintptr_t>(gray) % line_bytes);
    const int64_t first = std::min(to_line, pixels);
    const auto offset = static_cast<unsigned>(reinterpret_cast<uintptr_t>(rgb + 3 * first) % 4);
    return {first, std::max<int64_t>(pixels - first - 1, 0) / 4,
            reinterpret_cast<const uint32_t *>(rgb + 3 * first - offset),
            reinterpret_cast<uint32_t *>(gray + first), 8 * offset};
}

__device__ void convert_body(const Body &body, const FixedWeights &weights) {
    const int64_t first = int64_t{blockIdx.x} * (threads * groups_a_thread) + threadIdx.x;
    uint32_t words[groups_a_thread][4] = {};
#pragma unroll
    for (int g = 0; g < groups_a_thread; g++)
#pragma unroll
        for (int i = 0; i < 4; i++)
            if (first + g * threads < body.groups && (i < 3 || body.shift != 0))
                words[g][i] = __ldg(body.in + 3 * (first + g * threads) + i);
#pragma unroll
    for (int g = 0; g < groups_a_thread; g++) {
        const uint32_t *w = words[g];
        const uint32_t levels = weights.four_pixels(__funnelshift_r(w[0], w[1], body.shift),
                                                    __funnelshift_r(w[1], w[2], body.shift),
                                                    __funnelshift_r(w[2], w[3], body.shift));
        if (first + g * threads < body.groups)
            body.out[first + g * threads] = levels;
    }
}

__global__ void __launch_bounds__(threads)
    grayscale_tuned(const uint8_t *rgb, uint8_t *gray, int64_t pixels, Body body, FixedWeights weights) {
    convert_body(body, weights);
    if (blockIdx.x == 0) {
        static_assert(threads >= line_bytes + 4, "one thread for each pixel outside the body");
        const int64_t i = threadIdx.x + (threadIdx.x < body.first_pixel ? 0 : 4 * body.groups);
        if (i < pixels)
            gray[i] = weights.one_pixel(rgb + 3 * i);
    }
}

bool plan(const PbProblem *problem, PbDim3, const PbTarget *, PbGeometry *geometry, PbMessage *) {
    cover_pixels(problem, threads, groups_a_thread, geometry);
    geometry->function = pb_function(grayscale_tuned);
    return true;
}

bool enqueue(const PbLaunch *launch, PbMessage *why) {
    const auto *rgb = pb_buffer<const uint8_t>(launch, GRAYSCALE_RGB);
    auto *gray = pb_buffer<uint8_t>(launch, GRAYSCALE_GRAY);
    const int64_t pixels = pb_grayscale_pixels(launch->problem);
    return pb_launch(launch, why, grayscale_tuned, rgb, gray, pixels, find_body(rgb, gray, pixels),
                     FixedWeights(pb_grayscale_weights(launch->problem)));
}

} // namespace

PB_KERNEL(grayscale_tuned, plan, enqueue);
