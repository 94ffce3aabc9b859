// The march along z with four points a thread. Two rungs are this kernel with another Route.
//
// A plane is taken as one flat run of points, 128 to a warp, so that no lane idles at the end of a row
// whatever the width. The warps of a block lie `pitch` apart, the multiple of 128 nearest to the width, so
// each finds most of its neighbours along y in L1, where the warp next to it has just put them.
#pragma once

#include "kernels/stencil/grid.cuh"

#include <algorithm>

namespace {

constexpr int warps = 8;

// Blocks to fit on a multiprocessor, which caps the registers: only threads in flight hide memory's latency.
#if defined(__CUDA_ARCH__) && (__CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900)
constexpr int packed_blocks = 8, spread_blocks = 6;
#else
constexpr int packed_blocks = 4, spread_blocks = 4;
#endif

// How the grid is cut up. Blocks march through all the planes of one slab before the next slab is begun.
struct Route {
    int64_t steps;       // planes that a block takes
    int64_t slab_points; // of each plane, roughly
};

// A thread's points in one plane, `gap` apart.
template <int count_, int gap_>
struct Points {
    static constexpr int count = count_;
    static constexpr int gap = gap_;
    static constexpr int lane_gap = gap == 1 ? count : 1;
    static constexpr int warp_span = 32 * count;

    float at[count];

    static __device__ Points load(const float *first) {
        if constexpr (gap == 1) {
            const float4 v = __ldg(reinterpret_cast<const float4 *>(first));
            return {{v.x, v.y, v.z, v.w}};
        } else {
            Points points;
#pragma unroll
            for (int k = 0; k < count; k++)
                points.at[k] = __ldg(first + k * gap);
            return points;
        }
    }

    __device__ void store(float *first) const {
        if constexpr (gap == 1) {
            *reinterpret_cast<float4 *>(first) = make_float4(at[0], at[1], at[2], at[3]);
        } else {
#pragma unroll
            for (int k = 0; k < count; k++)
                first[k * gap] = at[k];
        }
    }

    // The neighbours along x of these points, which were loaded from `first`.
    __device__ Points left(const float *first) const {
        if constexpr (gap == 1)
            return {{__ldg(first - 1), at[0], at[1], at[2]}};
        else
            return load(first - 1);
    }

    __device__ Points right(const float *first) const {
        if constexpr (gap == 1)
            return {{at[1], at[2], at[3], __ldg(first + 4)}};
        else
            return load(first + 1);
    }
};

using Packed = Points<4, 1>;  // one 16-byte access, for rows that are aligned for it
using Spread = Points<4, 32>; // four 4-byte accesses, each coalesced, for any rows
using Single = Points<1, 32>; // for a plane of under 128 points, or of 2^32 and more

// What the kernel needs of the grid and its Route, worked out once on the host.
struct March {
    StencilGrid grid;
    int64_t plane, pitch;
    int steps, last_steps;
    unsigned legs; // marches that it takes to get through the depth
};

// Bit k says that point k of the thread whose first is `first` is not on the rim of its plane.
template <typename P, typename Index>
__device__ unsigned off_the_rim(Index first, Index width, Index plane) {
    unsigned bits = 0;
#pragma unroll
    for (int k = 0; k < P::count; k++) {
        const Index index = first + k * P::gap;
        const Index x = P::gap == 1 ? first % width + k : index % width;
        if (x > 0 && x < width - 1 && index > width && index < plane - width)
            bits |= 1U << k;
    }
    return bits;
}

// For a plane with another on each side: there, even a point on the rim has memory for all its neighbours.
template <typename P>
__device__ P apply(const StencilGrid &grid, const float *in, P before, P centre, P after, unsigned inside) {
    const P up = P::load(in - grid.width);
    const P down = P::load(in + grid.width);
    const P left = centre.left(in);
    const P right = centre.right(in);
#pragma unroll
    for (int k = 0; k < P::count; k++) {
        const float sum = left.at[k] + right.at[k] + up.at[k] + down.at[k] + before.at[k] + after.at[k];
        const float value = grid.c0 * centre.at[k] + grid.c1 * sum;
        centre.at[k] = inside >> k & 1 ? value : centre.at[k];
    }
    return centre;
}

// `Index` counts the points of a plane. Marches are short, so 64-bit divisions would show.
template <typename P, typename Index>
__global__ void __launch_bounds__(32 * warps, P::gap == 1 ? packed_blocks : spread_blocks)
    stencil_wide_march(const float *in, float *out, March march) {
    const unsigned slab = blockIdx.z / march.legs;
    const unsigned row = (slab * gridDim.y + blockIdx.y) * warps + threadIdx.y;
    const int64_t start = row * march.pitch + int64_t{blockIdx.x} * P::warp_span;
    const int64_t plane = march.plane;
    if (start + (P::count == 1 ? threadIdx.x : 0) >= plane)
        return;
    // The last warp steps back inside the plane, and so stores some values that another stores too.
    const auto last_start = static_cast<Index>(plane - P::warp_span);
    auto index = static_cast<Index>(start);
    if (P::count > 1 && index > last_start)
        index = last_start;
    index += threadIdx.x * P::lane_gap;

    const unsigned leg = blockIdx.z % march.legs;
    const bool last_leg = leg == march.legs - 1;
    const int steps = last_leg ? march.last_steps : march.steps;
    const int front_face = leg == 0 ? 0 : -1; // the steps, if any, whose planes are only copied
    const int back_face = last_leg ? steps - 1 : -1;
    const int64_t offset = int64_t{leg} * march.steps * plane + index;
    in += offset;
    out += offset;
    P before = P::load(leg == 0 ? in : in - plane);
    P centre = P::load(in);
    const unsigned inside = off_the_rim<P, Index>(index, march.grid.width, plane);
    int step = 0;
#pragma unroll 1
    do {
        const P after = P::load(step == back_face ? in : in + plane);
        const bool face = step == front_face || step == back_face;
        const P result = face ? centre : apply(march.grid, in, before, centre, after, inside);
        result.store(out);
        before = centre;
        centre = after;
        in += plane;
        out += plane;
    } while (++step < steps);
}

using WideKernel = void (*)(const float *, float *, March);

bool takes_fours(const StencilGrid &grid) {
    return grid.width * grid.height >= Spread::warp_span && grid.width * grid.height <= UINT32_MAX;
}

WideKernel choose_kernel(const StencilGrid &grid, bool aligned) {
    if (!takes_fours(grid))
        return stencil_wide_march<Single, uint64_t>;
    return aligned && grid.width % 4 == 0 ? stencil_wide_march<Packed, uint32_t>
                                          : stencil_wide_march<Spread, uint32_t>;
}

// Also gives the grid of blocks: x along the pitch, y down a slab, and z through each slab's legs in turn.
March lay_out(const StencilGrid &grid, Route route, PbDim3 *blocks) {
    constexpr int64_t most_blocks = 65535;    // along y or z
    constexpr int64_t fewest_slab_blocks = 8; // since the rows beside a slab come from memory twice
    const int64_t plane = grid.width * grid.height;
    const int64_t span = takes_fours(grid) ? Spread::warp_span : Single::warp_span;
    const int64_t across = std::max<int64_t>((grid.width + span / 2) / span, 1);
    const int64_t pitch = across * span;
    const int64_t down = pb_ceil_div(plane, pitch * warps);
    const int64_t slab_blocks =
        std::clamp(route.slab_points / (pitch * warps), fewest_slab_blocks, most_blocks / 2);
    const int64_t slabs = std::max<int64_t>((down + slab_blocks / 2) / slab_blocks, 1);
    const int64_t steps =
        std::max(route.steps, pb_ceil_div(grid.depth, std::max<int64_t>(most_blocks / slabs, 1)));
    const int64_t legs = pb_ceil_div(grid.depth, steps);
    *blocks = {across, pb_ceil_div(down, slabs), slabs * legs};
    return {grid,
            plane,
            pitch,
            static_cast<int>(steps),
            static_cast<int>(grid.depth - (legs - 1) * steps),
            static_cast<unsigned>(legs)};
}

void plan_wide_march(const PbProblem *problem, Route route, PbGeometry *geometry) {
    const StencilGrid grid = stencil_grid(problem);
    geometry->block = {32, warps, 1};
    geometry->tile[STENCIL_DEPTH] = lay_out(grid, route, &geometry->grid).steps;
    geometry->tile[STENCIL_WIDTH] = Spread::warp_span;
    geometry->tile[STENCIL_HEIGHT] = warps;
    geometry->function = pb_function(choose_kernel(grid, true));
}

bool enqueue_wide_march(const PbLaunch *launch, Route route, PbMessage *why) {
    const StencilGrid grid = stencil_grid(launch->problem);
    const auto *in = pb_buffer<const float>(launch, STENCIL_IN);
    auto *out = pb_buffer<float>(launch, STENCIL_OUT);
    const bool aligned =
        (reinterpret_cast<uintptr_t>(in) | reinterpret_cast<uintptr_t>(out)) % sizeof(float4) == 0;
    PbDim3 blocks;
    return pb_launch(launch, why, choose_kernel(grid, aligned), in, out, lay_out(grid, route, &blocks));
}

} // namespace
