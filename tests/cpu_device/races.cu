// Kernels with and without races. races.c says what each must be told. The page's first half starts as zeros,
// and its second half is unset. A comment such as "line A" names the line for races.c.
#include "tests/cpu_device/fixture.cuh"

#include <cuda_pipeline.h>

constexpr int UNSET = 512;

TEST_KERNEL(blocks_add_without_an_atomic) {
    if (threadIdx.x == 0)
        words[3] += 1; // line A
}

TEST_KERNEL(threads_share_a_temporary) {
    __shared__ int sum;
    sum = threadIdx.x;
    words[threadIdx.x] = sum;
}

template <bool after_filling, bool after_use>
__device__ void pass_tiles(int *words) {
    __shared__ int tile[64];
    int sum = 0;
    for (int phase = 0; phase < words[200] + 3; phase++) {
        tile[threadIdx.x] = phase + threadIdx.x; // line B
        if (after_filling)
            __syncthreads();
        sum += tile[63 - threadIdx.x]; // line C
        if (after_use)
            __syncthreads();
    }
    words[blockIdx.x * 64 + threadIdx.x] = sum;
}

TEST_KERNEL(has_both_barriers) {
    pass_tiles<true, true>(words);
}
TEST_KERNEL(lacks_the_first_barrier) {
    pass_tiles<false, true>(words);
}
TEST_KERNEL(lacks_the_second_barrier) {
    pass_tiles<true, false>(words);
}

template <unsigned group, unsigned distance>
__device__ void swap_in_warp(int *words) {
    int *tile = pb_dynamic_shared<int>();
    tile[threadIdx.x] = threadIdx.x;
    __syncwarp(((1U << group) - 1) << (threadIdx.x & -group));
    words[threadIdx.x] = tile[threadIdx.x ^ distance];
}

TEST_KERNEL(syncs_the_lanes_that_share) {
    swap_in_warp<8, 4>(words);
}
TEST_KERNEL(syncs_other_lanes) {
    swap_in_warp<8, 8>(words);
}

TEST_KERNEL(writes_neighbouring_bytes) {
    words[20 + threadIdx.x] = 1;
    reinterpret_cast<unsigned char *>(words)[threadIdx.x] = threadIdx.x;
}

TEST_KERNEL(copies_a_struct_over_a_word) {
    words[threadIdx.x + 100] = 1;
    __syncthreads();
    if (threadIdx.x == 0)
        words[6] = 5;
    if (threadIdx.x == 40)
        reinterpret_cast<int4 *>(words)[1] = reinterpret_cast<int4 *>(words)[25];
}

TEST_KERNEL(clears_with_memset) {
    __shared__ int tile[4];
    if (threadIdx.x == 0)
        memset(tile, 0, sizeof tile);
    __syncthreads();
    words[threadIdx.x] = tile[threadIdx.x % 4];
}

TEST_KERNEL(last_warp_is_volatile) {
    __shared__ int tile[64];
    volatile int *sums = tile;
    const unsigned t = threadIdx.x;
    tile[t] = t;
    __syncthreads();
    for (unsigned distance = 32; distance > 0 && t < 32; distance /= 2)
        sums[t] += sums[t + distance];
    if (t == 0)
        atomicAdd(words, tile[0]);
}

TEST_KERNEL(raises_one_flag) {
    words[0] = 1;
}

// One level of a graph search on a path, whose vertices 0, 4, 8 and so on are the frontier.
TEST_KERNEL(searches_a_graph) {
    int *reached = words;
    const int vertex = blockIdx.x * blockDim.x + threadIdx.x;
    if (reached[vertex] != 1 && vertex % 4 == 0 && reached[vertex + 1] == 0)
        reached[vertex + 1] = 1;
}

TEST_KERNEL(smooths_in_place) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    words[i] = words[i + 1] + 1;
}

TEST_KERNEL(tests_and_then_sets) {
    if (words[0] == 0) {
        words[0] = 1;
        atomicAdd(&words[1], 1);
    }
}

// One phase of an odd-even sort of 64 descending keys, with one thread for each pair, or with two.
template <int threads_of_a_pair>
__device__ void swap_pairs(int *words) {
    words[threadIdx.x] = 1000 - 10 * threadIdx.x;
    __syncthreads();
    int *pair = words + threadIdx.x / 2 * 2;
    if (threadIdx.x % 2 < threads_of_a_pair && pair[0] > pair[1]) {
        const int first = pair[0];
        pair[0] = pair[1];
        pair[1] = first;
    }
}

TEST_KERNEL(swaps_each_pair_once) {
    swap_pairs<1>(words);
}
TEST_KERNEL(swaps_each_pair_twice) {
    swap_pairs<2>(words);
}

// Both blocks may find the vertex unreached, but what they store does not come from what they read there.
TEST_KERNEL(reaches_a_vertex_twice) {
    if (words[0] == 0)
        words[0] = words[1] + 1;
}

// Block 1 reads two words that block 0 changes together. The two old values differ by as much as the two new
// ones.
template <bool subtracts>
__device__ void read_two_words(int *words) {
    if (blockIdx.x == 0) {
        words[1] = 5;
        words[2] = 5;
    } else {
        words[0] = subtracts ? words[2] - words[1] : (words[1] > 9) + (words[2] > 9);
    }
}

TEST_KERNEL(needs_two_words_to_agree) {
    read_two_words<true>(words);
}
TEST_KERNEL(takes_two_words_old_or_new) {
    read_two_words<false>(words);
}

// Finds how near each vertex of a graph is to vertex 0, whose nearness is 100. Each has an edge to the next
// and to the one after that. The first unset word is the flag that says whether anything changed.
enum Relaxation { BY_ATOMIC, FIRST_COME, BY_STORE };

template <Relaxation how>
__device__ void relax(int *nearness) {
    const int from = blockIdx.x * blockDim.x + threadIdx.x;
    const int offer = (from == 0 ? 100 : nearness[from]) - 1;
    for (int to = from + 1; offer > 0 && to <= from + 2; to++) {
        const int own = offer - (to == from + 2 ? 4 : 0); // the longer edge weighs 5
        const int old = how == BY_ATOMIC    ? atomicMax(&nearness[to], own)
                        : how == FIRST_COME ? atomicCAS(&nearness[to], 0, own)
                                            : nearness[to];
        if (how == BY_STORE && old < own)
            nearness[to] = own;
        if (how == FIRST_COME ? old == 0 : old < own)
            nearness[UNSET] = 1;
    }
}

TEST_KERNEL(relaxes_edges) {
    relax<BY_ATOMIC>(words);
}
TEST_KERNEL(keeps_the_first_offer) {
    relax<FIRST_COME>(words);
}
TEST_KERNEL(relaxes_without_an_atomic) {
    relax<BY_STORE>(words);
}

// Each vertex of a ring of 16 takes its nearness from its two neighbours: whenever that is better, or only
// once.
template <bool improves>
__device__ void pull(int *nearness) {
    const int v = blockIdx.x * blockDim.x + threadIdx.x;
    const int best = v == 0 ? 100 : max(nearness[v - 1], nearness[(v + 1) % 16]) - 1;
    if (best > nearness[v] && (improves || nearness[v] == 0)) {
        nearness[v] = best;
        nearness[UNSET] = 1;
    }
}

TEST_KERNEL(pulls_the_best_offer) {
    pull<true>(words);
}
TEST_KERNEL(pulls_the_first_offer) {
    pull<false>(words);
}

TEST_KERNEL(clears_the_flag) {
    words[UNSET] = 0;
}
TEST_KERNEL(copies_a_nearness) {
    words[UNSET + 1] = words[9];
}

TEST_KERNEL(loops_on_compare_and_swap) {
    int old = words[0], assumed;
    do {
        assumed = old;
        old = atomicCAS(words, assumed, assumed + 3);
    } while (old != assumed);
}

TEST_KERNEL(reads_a_count_too_soon) {
    __shared__ int count;
    if (threadIdx.x == 0)
        count = 0;
    __syncthreads();
    atomicAdd(&count, 1);
    if (threadIdx.x == blockDim.x - 1)
        words[0] = count;
}

template <int value>
__device__ void count_up_to_ten(int *words) {
    if (atomicAdd(words, 1) >= 10)
        words[0] = value;
}

TEST_KERNEL(caps_a_count) {
    count_up_to_ten<10>(words);
}
TEST_KERNEL(resets_a_count) {
    count_up_to_ten<0>(words);
}

TEST_KERNEL(uses_a_block_atomic_across_blocks) {
    atomicAdd_block(words, 1);
}

enum Fence { NO_FENCE, BLOCK_FENCE, DEVICE_FENCE };

__device__ void fence(Fence kind) {
    if (kind == BLOCK_FENCE)
        __threadfence_block();
    if (kind == DEVICE_FENCE)
        __threadfence();
}

// Each block waits for the one before it, as in a single-pass scan.
template <Fence kind, bool by_atomics>
__device__ void look_back(int *words) {
    volatile int *flags = words + 200;
    const int block = blockIdx.x;
    __shared__ int before;
    if (threadIdx.x == 0) {
        while (block > 0 && (by_atomics ? atomicAdd(&words[200 + block], 0) : flags[block]) == 0)
            continue;
        before = words[block];
        words[block + 1] = before + 1;
        fence(kind);
        if (by_atomics)
            atomicAdd(&words[200 + block + 1], 1);
        else
            flags[block + 1] = 1;
    }
    __syncthreads();
    atomicAdd(&words[400], before);
}

TEST_KERNEL(looks_back) {
    look_back<DEVICE_FENCE, true>(words);
}
TEST_KERNEL(looks_back_at_volatile_flags) {
    look_back<DEVICE_FENCE, false>(words);
}
TEST_KERNEL(looks_back_without_a_fence) {
    look_back<NO_FENCE, true>(words);
}
TEST_KERNEL(looks_back_with_a_block_fence) {
    look_back<BLOCK_FENCE, false>(words);
}

template <Fence after_taking, Fence before_releasing>
__device__ void count_under_lock(int *words) {
    while (atomicCAS(&words[1], 0, 1) != 0)
        continue;
    fence(after_taking);
    words[0] += 1;
    fence(before_releasing);
    atomicExch(&words[1], 0);
}

TEST_KERNEL(locks) {
    count_under_lock<DEVICE_FENCE, DEVICE_FENCE>(words);
}
TEST_KERNEL(locks_without_the_first_fence) {
    count_under_lock<NO_FENCE, DEVICE_FENCE>(words);
}
TEST_KERNEL(locks_without_the_second_fence) {
    count_under_lock<DEVICE_FENCE, NO_FENCE>(words);
}

TEST_KERNEL(writes_outside_the_lock) {
    if (blockIdx.x == 0)
        words[2] = 1;
    count_under_lock<DEVICE_FENCE, DEVICE_FENCE>(words);
    if (blockIdx.x == 1)
        words[2] = 2;
}

template <int batches_left>
__device__ void copy_asynchronously(int *words) {
    __shared__ int tiles[2][64];
    for (int *tile : tiles) {
        __pipeline_memcpy_async(&tile[threadIdx.x], &words[100 + threadIdx.x], sizeof(int));
        __pipeline_commit();
    }
    __pipeline_wait_prior(batches_left);
    __syncthreads();
    atomicAdd(words, 1 + tiles[0][63 - threadIdx.x]);
}

TEST_KERNEL(waits_for_its_copy) {
    copy_asynchronously<1>(words);
}
TEST_KERNEL(waits_for_too_few_copies) {
    copy_asynchronously<2>(words);
}

TEST_KERNEL(reads_again_after_its_flag) {
    if (blockIdx.x == 0) {
        __threadfence();
        atomicExch(&words[1], 1);
        words[2] = words[0];
    } else {
        while (atomicAdd(&words[1], 0) == 0)
            continue;
        words[0] = 1;
    }
}

TEST_KERNEL(last_block_sums) {
    __shared__ bool is_last;
    words[10 + blockIdx.x * blockDim.x + threadIdx.x] = 1;
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0)
        is_last = atomicAdd(&words[1], 1) == static_cast<int>(gridDim.x) - 1;
    __syncthreads();
    for (unsigned block = 0; is_last && block < gridDim.x; block++)
        atomicAdd(words, words[10 + block * blockDim.x + threadIdx.x]);
    if (is_last && threadIdx.x == 1)
        words[1] = 0;
}

TEST_KERNEL(all_blocks_meet) {
    words[10 + blockIdx.x * blockDim.x + threadIdx.x] = 1;
    __syncthreads();
    if (threadIdx.x == 0) {
        __threadfence();
        atomicAdd(&words[1], 1);
        while (*static_cast<volatile int *>(&words[1]) < static_cast<int>(gridDim.x))
            continue;
    }
    __syncthreads();
    atomicAdd(words, words[10 + (blockIdx.x + 1) % gridDim.x * blockDim.x + threadIdx.x]);
}

TEST_KERNEL(waits_for_a_later_warp) {
    __shared__ int value;
    __shared__ volatile int ready;
    if (threadIdx.x == 0)
        ready = 0;
    __syncthreads();
    if (threadIdx.x == 40) {
        value = 7;
        __threadfence_block();
        ready = 1;
    }
    while (!ready)
        continue;
    atomicAdd(words, value);
}

TEST_KERNEL(hands_over_at_a_named_barrier) {
    __shared__ int tile[32];
    if (threadIdx.x >= 32) {
        tile[threadIdx.x - 32] = 1;
        pb_barrier_arrive(1, 64);
    } else {
        __barrier_sync_count(1, 64);
        atomicAdd(words, tile[31 - threadIdx.x]);
    }
}

template <bool uses_padding>
__device__ void read_padding(int *words) {
    __shared__ int tile[64];
    if (threadIdx.x < 50)
        tile[threadIdx.x] = 1;
    __syncthreads();
    const int value = *static_cast<volatile int *>(&tile[threadIdx.x]); // line D
    atomicMax(words, uses_padding || threadIdx.x < 50 ? value : 0);
}

TEST_KERNEL(loads_unset_padding) {
    read_padding<false>(words);
}
TEST_KERNEL(takes_the_maximum_of_unset_padding) {
    read_padding<true>(words);
}

TEST_KERNEL(adds_to_unset_memory) {
    atomicAdd(&words[UNSET + 2], 1);
}

TEST_KERNEL(sets_memory_first) {
    words[UNSET + threadIdx.x] = 1;
    __syncthreads();
    atomicAdd(words, words[UNSET + blockDim.x - 1 - threadIdx.x]);
}

TEST_KERNEL(copies_unset_memory_aside) {
    words[UNSET + 100 + threadIdx.x] = words[UNSET + threadIdx.x]; // line E
}

TEST_KERNEL(uses_what_was_copied_aside) {
    words[threadIdx.x] = words[UNSET + 100 + threadIdx.x];
}

// Each thread updates one element as many times as the first word says.
TEST_KERNEL(updates_again_and_again) {
    for (int round = 0; round < words[0]; round++) {
        words[1 + blockIdx.x * blockDim.x + (threadIdx.x + round) % blockDim.x] += 1;
        __syncthreads();
    }
}
