/* Happens-before within one launch: what barriers, warp syncs, and fences with flags put in order. */
#ifndef DEVICE_CPU_ORDER_H
#define DEVICE_CPU_ORDER_H

#include "bench/device/cpu/analysis/clock.h"
#include "bench/device/cpu/analysis/observer.h"
#include "bench/device/cpu/analysis/table.h"
#include "bench/device/cpu/scheduler/core.h"

/* The thread that made an access, and the time on its block's clock, which ticks at each synchronisation. */
typedef struct Moment {
    uint32_t block, time;
    uint16_t thread;
} Moment;

/* The vector clocks of a thread or a whole block. They hold the ordering that the block's barriers and warp
 * syncs do not give. */
typedef struct Knowledge {
    Clock *known;
    /* The history that a write to a flag will release, to any block and to this block. Fences set both. */
    Clock *for_device, *for_block;
} Knowledge;

/* Whether a thread has taken a lock with atomicCAS since the last barrier, and its widest fence since then.
 */
typedef enum LockState { NO_LOCK, LOCK_UNFENCED, LOCK_FENCED_IN_BLOCK, LOCK_FENCED } LockState;

typedef struct BlockOrder {
    uint32_t now, barrier_time, warp_time[MAX_WARPS];
    unsigned split_warps; /* those that have synchronised some lanes only, and so use `lane_time` */
    bool has_knowledge;
    Knowledge common, threads[MAX_BLOCK_THREADS];
    unsigned char locks[MAX_BLOCK_THREADS]; /* of LockState */
    uint32_t lane_time[MAX_BLOCK_THREADS][WARP_SIZE];
} BlockOrder;

typedef struct Order {
    int threads; /* in a block */
    bool has_locks;
    BlockOrder *residents[MAX_RESIDENTS];
    Table flags; /* by address, the Clock that has been released there */
} Order;

/* Returns an observer that updates `order` at each synchronisation; it ignores accesses. `order` must start
 * as {0}, and holds no memory after the launch. */
Observer order_observer(Order *order);

/* Treats an atomic or volatile access as the use of a flag: a read acquires the flag's clock, and a write
 * releases to it. Returns true if the access is a write that releases what a fence came after. */
bool order_use_flag(Order *order, const MemoryAccess *access);

typedef enum Ordering { UNORDERED, ORDERED_BY_FLAG, ORDERED } Ordering;

Ordering order_by_flags(const BlockOrder *block, const Moment *earlier, int thread);

/* Whether `earlier` happens before what thread `by` does next. */
static inline Ordering order_of(const Order *order, Moment earlier, ThreadId by) {
    const BlockOrder *block = order->residents[by.resident];
    if (earlier.block == (uint32_t)by.block) {
        const int warp = by.thread / WARP_SIZE;
        if (earlier.thread == by.thread || earlier.time < block->barrier_time)
            return ORDERED;
        if (earlier.thread / WARP_SIZE == warp &&
            (earlier.time < block->warp_time[warp] ||
             (block->split_warps >> warp & 1 &&
              earlier.time < block->lane_time[by.thread][earlier.thread % WARP_SIZE])))
            return ORDERED;
    }
    return block->has_knowledge ? order_by_flags(block, &earlier, by.thread) : UNORDERED;
}

#endif
