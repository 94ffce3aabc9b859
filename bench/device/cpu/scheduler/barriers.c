#include "bench/device/cpu/scheduler/barriers.h"

#include "bench/device/cpu/scheduler/events.h"
#include "bench/device/cpu/scheduler/faults.h"

/* Out of line, or its names would lie on the stack of every thread that waits. */
__attribute__((noinline)) static _Noreturn void fault_two_barriers(const Block *block, PbSite site) {
    const int other = block->first_at_barrier;
    fault_raise(
        FAULT_BARRIER,
        "waits at the barrier at %s while thread %s waits at the one at %s: all threads of a block must "
        "reach the same __syncthreads(), so move it out of any branch or loop that only some of them take",
        site_name(site).text, index_name(block->index[other]).text,
        site_name(block->threads[other].site).text);
}

PbTally pb_block_barrier(bool vote, PbSite site) {
    Block *block = &this_core->block;
    block_interleave(block);
    block->threads[block->current].site = site;
    if (block->gathering.arrived++ == 0)
        block->first_at_barrier = block->current;
    else if (!site_equal(site, block->threads[block->first_at_barrier].site))
        fault_two_barriers(block, site);
    block->gathering.agreed += vote;
    block_wait(block);
    return block->released;
}

static void release(Block *block, NamedBarrier *barrier) {
    OBSERVE_THREAD(named_barrier, barrier->present, barrier->waiting);
    for (int warp = 0; warp < MAX_WARPS; warp++)
        block_wake(block, warp, barrier->waiting[warp]);
    *barrier = (NamedBarrier){0};
}

void pb_named_barrier(unsigned id, unsigned threads, bool wait, PbSite site) {
    Block *block = &this_core->block;
    if (id >= NAMED_BARRIERS || threads == 0 || threads % WARP_SIZE != 0)
        fault_raise(
            FAULT_BARRIER,
            "asked for barrier %u with %u threads at %s: barriers are numbered 0 to %d, and count whole warps",
            id, threads, site_name(site).text, NAMED_BARRIERS - 1);
    block_interleave(block);
    NamedBarrier *barrier = &block->named[id];
    if (barrier->arrived > 0 && barrier->expected != threads)
        fault_raise(FAULT_BARRIER, "expects %u threads at barrier %u at %s, where others expect %u", threads,
                    id, site_name(site).text, barrier->expected);
    barrier->expected = threads;
    block->threads[block->current].site = site;
    barrier->present[block->current / WARP_SIZE] |= 1U << block->current % WARP_SIZE;
    if (wait)
        barrier->waiting[block->current / WARP_SIZE] |= 1U << block->current % WARP_SIZE;
    if (++barrier->arrived == threads)
        release(block, barrier);
    if (wait)
        block_wait(block);
}

static _Noreturn void fault_never_released(const Block *block, int id, int thread) {
    pb_thread_idx = block->index[thread];
    fault_raise(FAULT_BARRIER, "waits for ever at barrier %d at %s, which only %u of %u threads reach", id,
                site_name(block->threads[thread].site).text, block->named[id].arrived,
                block->named[id].expected);
}

void barriers_check_deadlock(Block *block) {
    for (int id = 0; id < NAMED_BARRIERS; id++)
        for (int warp = 0; block->named[id].arrived > 0 && warp < MAX_WARPS; warp++)
            if (block->named[id].waiting[warp])
                fault_never_released(block, id,
                                     warp * WARP_SIZE + __builtin_ctz(block->named[id].waiting[warp]));
}
