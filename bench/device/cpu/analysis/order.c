#include "bench/device/cpu/analysis/order.h"

#include "bench/base/memory.h"

#include <stdlib.h>
#include <string.h>

/* A clock has an entry for a thread, for a whole warp, or for a whole block. */
enum { FIRST_WARP = MAX_BLOCK_THREADS, WHOLE_BLOCK = FIRST_WARP + MAX_WARPS };

static uint64_t who(int64_t block, int part) {
    return (uint64_t)(uint32_t)block << 16 | (uint64_t)part;
}

static bool covers(const Clock *clock, Moment moment) {
    return clock &&
           (moment.time < clock_time(clock, who(moment.block, WHOLE_BLOCK)) ||
            moment.time < clock_time(clock, who(moment.block, moment.thread)) ||
            moment.time < clock_time(clock, who(moment.block, FIRST_WARP + moment.thread / WARP_SIZE)));
}

Ordering order_by_flags(const BlockOrder *block, const Moment *earlier, int thread) {
    return covers(block->threads[thread].known, *earlier) || covers(block->common.known, *earlier)
               ? ORDERED_BY_FLAG
               : UNORDERED;
}

static void forget(Knowledge *knowledge) {
    clock_forget(&knowledge->known);
    clock_forget(&knowledge->for_device);
    clock_forget(&knowledge->for_block);
}

static void pool_into(Knowledge *pooled, const Knowledge *one) {
    clock_join(&pooled->known, one->known);
    clock_join(&pooled->for_device, one->for_device);
    clock_join(&pooled->for_block, one->for_block);
}

static void forget_block(const Order *order, BlockOrder *block) {
    for (int thread = 0; block->has_knowledge && thread < order->threads; thread++)
        forget(&block->threads[thread]);
    if (block->has_knowledge)
        memset(block->locks, NO_LOCK, sizeof block->locks);
    forget(&block->common);
    memset(block, 0, offsetof(BlockOrder, common));
}

static void launch_begin(void *self, const PbGrid *grid) {
    ((Order *)self)->threads = (int)pb_volume(grid->block);
}

static void launch_end(void *self) {
    Order *order = self;
    for (int i = 0; i < MAX_RESIDENTS; i++) {
        if (order->residents[i])
            forget_block(order, order->residents[i]);
        free(order->residents[i]);
        order->residents[i] = NULL;
    }
    FOR_EACH_ENTRY(entry, &order->flags) {
        clock_forget(entry->record);
    }
    table_free(&order->flags);
}

static void block_begin(void *self, ThreadId first) {
    Order *order = self;
    if (!order->residents[first.resident])
        order->residents[first.resident] = xcalloc(1, sizeof(BlockOrder));
    forget_block(order, order->residents[first.resident]);
}

static void barrier(void *self, ThreadId any) {
    const Order *order = self;
    BlockOrder *block = order->residents[any.resident];
    block->barrier_time = ++block->now;
    for (int thread = 0; block->has_knowledge && thread < order->threads; thread++) {
        pool_into(&block->common, &block->threads[thread]);
        block->locks[thread] = NO_LOCK;
        forget(&block->threads[thread]);
    }
}

static unsigned lanes_of_warp(const Order *order, int warp) {
    const int lanes = order->threads - warp * WARP_SIZE;
    return lanes <= 0 ? 0 : lanes >= WARP_SIZE ? ~0U : (1U << lanes) - 1;
}

static void sync_some_lanes(BlockOrder *block, int warp, unsigned lanes) {
    uint32_t(*times)[WARP_SIZE] = &block->lane_time[warp * WARP_SIZE];
    uint32_t latest[WARP_SIZE] = {0};
    if (!(block->split_warps >> warp & 1))
        memset(times, 0, WARP_SIZE * sizeof *times);
    block->split_warps |= 1U << warp;
    FOR_EACH_LANE(lane, lanes) {
        for (int other = 0; other < WARP_SIZE; other++)
            latest[other] = times[lane][other] > latest[other] ? times[lane][other] : latest[other];
        latest[lane] = block->now;
    }
    FOR_EACH_LANE(lane, lanes) {
        memcpy(times[lane], latest, sizeof latest);
    }
}

static void warp_sync(void *self, ThreadId any, int warp, unsigned lanes) {
    const Order *order = self;
    BlockOrder *block = order->residents[any.resident];
    lanes &= lanes_of_warp(order, warp);
    block->now++;
    if (lanes == lanes_of_warp(order, warp))
        block->warp_time[warp] = block->now;
    else
        sync_some_lanes(block, warp, lanes);
    if (!block->has_knowledge)
        return;
    Knowledge pooled = {0}, *threads = &block->threads[warp * WARP_SIZE];
    FOR_EACH_LANE(lane, lanes) {
        pool_into(&pooled, &threads[lane]);
    }
    FOR_EACH_LANE(lane, lanes) {
        forget(&threads[lane]);
        pool_into(&threads[lane], &pooled);
    }
    forget(&pooled);
}

static void named_barrier(void *self, ThreadId any, const unsigned *arrived, const unsigned *waited) {
    const Order *order = self;
    BlockOrder *block = order->residents[any.resident];
    Knowledge pooled = {0};
    block->now++;
    block->has_knowledge = true;
    for (int warp = 0; warp < MAX_WARPS; warp++) {
        if (arrived[warp]) /* a named barrier counts whole warps */
            clock_learn(&pooled.known, who(any.block, FIRST_WARP + warp), block->now);
        FOR_EACH_LANE(lane, arrived[warp]) {
            pool_into(&pooled, &block->threads[warp * WARP_SIZE + lane]);
        }
    }
    for (int warp = 0; warp < MAX_WARPS; warp++)
        FOR_EACH_LANE(lane, waited[warp]) {
            forget(&block->threads[warp * WARP_SIZE + lane]);
            pool_into(&block->threads[warp * WARP_SIZE + lane], &pooled);
        }
    forget(&pooled);
}

/* A step orders nothing. It advances the clock so that two volatile accesses of a warp have the same time
 * only if the lanes made them together. */
static void warp_step(void *self, ThreadId any, int warp) {
    (void)warp;
    ((Order *)self)->residents[any.resident]->now++;
}

static void fence(void *self, ThreadId by, bool block_scope) {
    BlockOrder *block = ((Order *)self)->residents[by.resident];
    Knowledge *own = &block->threads[by.thread];
    const int warp = by.thread / WARP_SIZE;
    Clock *past = NULL;
    block->has_knowledge = true;
    clock_join(&past, block->common.known);
    clock_join(&past, own->known);
    clock_learn(&past, who(by.block, by.thread), ++block->now);
    clock_learn(&past, who(by.block, WHOLE_BLOCK), block->barrier_time);
    clock_learn(&past, who(by.block, FIRST_WARP + warp), block->warp_time[warp]);
    for (int lane = 0; block->split_warps >> warp & 1 && lane < WARP_SIZE; lane++)
        clock_learn(&past, who(by.block, warp * WARP_SIZE + lane), block->lane_time[by.thread][lane]);
    const LockState fenced = block_scope ? LOCK_FENCED_IN_BLOCK : LOCK_FENCED;
    if (block->locks[by.thread] != NO_LOCK && block->locks[by.thread] < fenced)
        block->locks[by.thread] = fenced;
    ((Order *)self)->has_locks |= block->locks[by.thread] != NO_LOCK;
    /* `past` includes all that the thread's earlier fences released, so it can replace their clocks. */
    clock_forget(&own->for_block);
    clock_join(&own->for_block, past);
    if (!block_scope) {
        clock_forget(&own->for_device);
        clock_join(&own->for_device, past);
    }
    clock_forget(&past);
}

static void release(Order *order, uint64_t key, Clock *own, Clock *common) {
    if (!own && !common)
        return;
    Clock **flag = table_obtain(&order->flags, key, sizeof(Clock *));
    clock_join(flag, own);
    clock_join(flag, common);
}

static void acquire(const Order *order, uint64_t key, BlockOrder *block, Clock **into) {
    Clock *const *flag = table_find(&order->flags, key);
    if (flag) {
        clock_join(into, *flag);
        block->has_knowledge = true;
    }
}

/* A flag has one clock for all blocks, and one for each block that has released there. No fence is asked of
 * a thread that reads a flag, since the book's single-pass scan and NVIDIA's last-block reduction have none.
 */
bool order_use_flag(Order *order, const MemoryAccess *access) {
    BlockOrder *block = order->residents[access->by.resident];
    Knowledge *own = &block->threads[access->by.thread];
    const uint64_t key = (uintptr_t)access->address;
    const uint64_t block_key = key ^ scramble((uint64_t)access->by.block + 1);
    const bool reaches_device = access->space != SPACE_SHARED && !(access->flags & PB_BLOCK_SCOPE);
    if (access->kind != ACCESS_STORE) {
        acquire(order, block_key, block, &own->known);
        if (reaches_device)
            acquire(order, key, block, &own->known);
    }
    if (access->kind != ACCESS_STORE && !(access->flags & PB_CHANGES))
        return false;
    if (access->flags & PB_COMPARE_AND_SWAP && access->bytes == sizeof(int) &&
        memcmp(access->address, &(int){0}, sizeof(int)) == 0) {
        block->locks[access->by.thread] = LOCK_UNFENCED;
        block->has_knowledge = true;
    }
    release(order, block_key, own->for_block, block->common.for_block);
    if (reaches_device)
        release(order, key, own->for_device, block->common.for_device);
    return own->for_block || block->common.for_block;
}

Observer order_observer(Order *order) {
    return (Observer){.self = order,
                      .launch_begin = launch_begin,
                      .launch_end = launch_end,
                      .block_begin = block_begin,
                      .barrier = barrier,
                      .named_barrier = named_barrier,
                      .warp_sync = warp_sync,
                      .warp_step = warp_step,
                      .fence = fence};
}
