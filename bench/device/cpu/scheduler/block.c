#include "bench/device/cpu/scheduler/block.h"

#include "bench/device/cpu/scheduler/barriers.h"
#include "bench/device/cpu/scheduler/events.h"
#include "bench/device/cpu/scheduler/warp.h"

#include <assert.h>
#include <string.h>

PB_PER_CORE Index pb_thread_idx, pb_block_idx, pb_block_dim, pb_grid_dim;

Index index_in_shape(int64_t rank, PbDim3 shape) {
    return (Index){(unsigned)(rank % shape.x), (unsigned)(rank / shape.x % shape.y),
                   (unsigned)(rank / shape.x / shape.y)};
}

bool site_equal(PbSite a, PbSite b) {
    return a.line == b.line && (a.file == b.file || strcmp(a.file, b.file) == 0);
}

void block_set_shape(Block *block, PbDim3 shape, bool reverse) {
    block->count = 0;
    block->reverse = reverse;
    block->interleaved = false;
    for (unsigned z = 0; z < shape.z; z++)
        for (unsigned y = 0; y < shape.y; y++)
            for (unsigned x = 0; x < shape.x; x++)
                block->index[block->count++] = (Index){x, y, z};
}

static int warp_count(const Block *block) {
    return (block->count + WARP_SIZE - 1) / WARP_SIZE;
}

/* The lanes of a warp whose threads come before `thread`. */
static unsigned lanes_below(int warp, int thread) {
    const int lanes = thread - warp * WARP_SIZE;
    return lanes <= 0 ? 0 : lanes >= WARP_SIZE ? ~0U : (1U << lanes) - 1;
}

void block_wake(Block *block, int warp, unsigned lanes) {
    assert(warp >= 0 && warp < MAX_WARPS);
    block->warps[warp].ready |= lanes;
    if (lanes)
        block->ready_warps |= 1U << warp;
}

void block_interleave(Block *block) {
    if (block->interleaved)
        return;
    block->interleaved = true;
    block->ready_warps = 0;
    block->gathering = (PbTally){0};
    memset(block->named, 0, sizeof block->named);
    const int first = block->reverse ? 0 : block->current;
    const int end = block->reverse ? block->current + 1 : block->count;
    for (int thread = first; thread < end; thread++)
        block->threads[thread].fiber = NULL;
    for (int warp = 0; warp < warp_count(block); warp++) {
        const unsigned alive = lanes_below(warp, end) & ~lanes_below(warp, first);
        const unsigned running = lanes_below(warp, block->current + 1) & ~lanes_below(warp, block->current);
        block->warps[warp] = (Warp){.alive = alive};
        block_wake(block, warp, alive & ~running);
    }
}

static void take_step(Block *block, int warp) {
    Warp *sets = &block->warps[warp];
    OBSERVE_THREAD(warp_step, warp);
    block_wake(block, warp, sets->stepping);
    sets->stepping = 0;
    sets->spinning = false;
}

/* Releases waiting threads when none can run, or faults on a deadlock. As on a GPU, a barrier does not wait
 * for threads that have returned. */
static void end_waiting(Block *block) {
    for (int warp = 0; warp < warp_count(block); warp++) {
        warp_release_converging(block, warp);
        if (block->warps[warp].stepping)
            take_step(block, warp);
    }
    if (block->ready_warps)
        return;
    barriers_check_deadlock(block);
    for (int warp = 0; warp < warp_count(block); warp++) {
        if (block->warps[warp].combining)
            warp_fault_deadlock(block, warp);
        block_wake(block, warp, block->warps[warp].alive);
    }
    if (watched_core && block->gathering.arrived > 0)
        OBSERVE(watched_core->watch, barrier, running_thread(watched_core));
    block->released = block->gathering;
    block->gathering = (PbTally){0};
}

static int first_in_order(const Block *block, unsigned set) {
    return block->reverse ? 31 - __builtin_clz(set) : __builtin_ctz(set);
}

static void give_turn(Block *block, int thread) {
    block->current = thread;
    pb_thread_idx = block->index[thread];
}

/* Makes the next runnable thread the current one. Returns false if every thread has returned. */
static bool pass_turn(Block *block) {
    const Warp *leaving = &block->warps[block->current / WARP_SIZE];
    if (leaving->stepping && !leaving->ready && !leaving->spinning)
        take_step(block, block->current / WARP_SIZE);
    if (!block->ready_warps)
        end_waiting(block);
    if (!block->ready_warps)
        return false;
    const int warp = first_in_order(block, block->ready_warps);
    const int lane = first_in_order(block, block->warps[warp].ready);
    block->warps[warp].ready &= ~(1U << lane);
    if (!block->warps[warp].ready)
        block->ready_warps &= ~(1U << warp);
    give_turn(block, warp * WARP_SIZE + lane);
    return true;
}

/* A block's stacks are too many for the cache, so that of the thread likely to run next is fetched ahead. */
static void prefetch_next_stack(const Block *block) {
    enum { LINE_BYTES = 64, LINES = 5 };
    const int next = block->current + (block->reverse ? -1 : 1);
    const Fiber *fiber = next >= 0 && next < block->count ? block->threads[next].fiber : NULL;
    for (int line = 0; fiber && line < LINES; line++)
        __builtin_prefetch((const char *)fiber->context + line * LINE_BYTES);
}

void block_wait(Block *block) {
    Core *core = this_core;
    block->threads[block->current].fiber = core->running;
    OBSERVE_THREAD(turn_end, false);
    pass_turn(block);
    prefetch_next_stack(block);
    core_switch(core, block->threads[block->current].fiber);
}

static void run_thread(const PbGrid *grid) {
    grid->thread(grid->arguments);
    OBSERVE_THREAD(turn_end, true);
}

/* Runs the threads in turn on one fiber. If a thread has to wait, this returns as soon as that thread ends,
 * and the block goes on interleaved. */
static void run_one_after_another(Block *block, const PbGrid *grid) {
    if (block->polled)
        memset(block->polls, 0, sizeof block->polls);
    block->polled = false;
    for (int turn = 0; turn < block->count; turn++) {
        give_turn(block, block->reverse ? block->count - 1 - turn : turn);
        run_thread(grid);
        if (block->interleaved)
            return;
    }
}

Fiber *block_run(Block *block, const PbGrid *grid) {
    if (block->interleaved)
        run_thread(grid);
    else
        run_one_after_another(block, grid);
    while (block->interleaved) {
        warp_leave(block, block->current);
        if (!pass_turn(block))
            block->interleaved = false;
        else if (block->threads[block->current].fiber)
            return block->threads[block->current].fiber;
        else
            run_thread(grid);
    }
    return NULL;
}
