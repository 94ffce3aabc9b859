// The loop of prefetched.cu, which `tuned` and `split` run too.
#pragma once

#include "kernels/matmul/portable.cuh"

namespace {
namespace matmul::portable {

constexpr int threads = 128, blocks_per_sm = 2; // which leaves a thread all the 255 registers it can have
using Patch = matmul::Patch<16, 8, 2>;

// Adds all of the loader's slices to the patch. Everything is loaded one step before it is needed: the next
// slice from global memory, and the next value of k from shared memory.
__device__ inline void add_slices(Patch &patch, Loader<threads> loader, Slice (&buffer)[2]) {
    int current = 0;
    loader.fetch();
    loader.deliver(buffer[current]);
    __syncthreads();
    Patch::Factors factors = Patch::factors(buffer[current], 0);
    for (bool more = true; more;) {
        more = !loader.done();
        loader.fetch();
#pragma unroll
        for (int l = 1; l <= depth; l++) {
            if (l == depth) {
                current ^= 1;
                loader.deliver(buffer[current]); // which everyone left before the last barrier
                __syncthreads();
            }
            const Patch::Factors coming = Patch::factors(buffer[current], l % depth);
            patch.add_products(factors);
            factors = coming;
        }
    }
}

} // namespace matmul::portable
} // namespace
