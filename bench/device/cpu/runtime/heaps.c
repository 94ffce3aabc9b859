#include "bench/device/cpu/runtime/heaps.h"

#include "bench/device/cpu/runtime/allocations.h"
#include "bench/device/cpu/runtime/engine.h"
#include "bench/device/cpu/runtime/state.h"
#include "bench/device/cpu/scheduler/events.h"
#include "reference/numbers.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_SPOILED_BYTES = 256 << 20, MOST_GUARDED = 64 };

typedef struct HostBlock {
    uintptr_t start, end;
    bool is_empty; /* it came from malloc(0), and has one byte here so that it can be found */
} HostBlock;

/* A host block that has a mapping of its own, whose last page is unmapped. */
typedef struct GuardedBlock {
    char *start, *mapping, *guard;
    size_t bytes;
} GuardedBlock;

/* The header of a block of the device's heap. It takes the first 16 bytes of a block whose size is a power of
 * two. */
typedef struct DeviceBlock {
    _Alignas(PB_ALIGNMENT) struct DeviceBlock *next_free;
    int log_bytes;
} DeviceBlock;

typedef struct DeviceHeap {
    unsigned char *start, *next, *end;
    DeviceBlock *free_blocks[64];
} DeviceHeap;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *host_blocks;                  /* a search tree */
static GuardedBlock guarded[MOST_GUARDED]; /* a free place has no start */
static DeviceHeap device_heap;

/* Blocks that overlap count as equal. */
static int compare_blocks(const void *first, const void *second) {
    const HostBlock *a = first, *b = second;
    return a->end <= b->start ? -1 : a->start >= b->end;
}

static void drop_host_blocks(HostBlock span) {
    for (HostBlock **node; (node = tfind(&span, &host_blocks, compare_blocks));) {
        HostBlock *block = *node;
        tdelete(block, &host_blocks, compare_blocks);
        free(block);
    }
}

static void *note_host_block(void *start, size_t bytes) {
    HostBlock *block = start && runtime.active ? malloc(sizeof *block) : NULL;
    if (!block)
        return start;
    *block = (HostBlock){(uintptr_t)start, (uintptr_t)start + bytes + (bytes == 0), bytes == 0};
    pthread_mutex_lock(&lock);
    /* This drops stale records of blocks that the C++ library freed for the module. */
    drop_host_blocks(*block);
    if (!tsearch(block, &host_blocks, compare_blocks))
        free(block);
    pthread_mutex_unlock(&lock);
    return start; // NOLINT(clang-analyzer-unix.Malloc): the tree holds the block
}

void *host_memory_spoil(void *start, size_t bytes) {
    if (start && runtime.active && runtime.options.spoils_host_memory && bytes <= MOST_SPOILED_BYTES)
        memset(start, UNSET_HOST_BYTE, bytes);
    return start;
}

static GuardedBlock *find_guarded(const void *start) {
    for (GuardedBlock *it = guarded; it < guarded + MOST_GUARDED; it++)
        if (it->start == start)
            return it;
    return NULL;
}

/* Returns a block of zeros, or NULL if the C library is to make this one. */
static void *guarded_allocate(size_t bytes) {
    if (!runtime.active || !runtime.options.guards_host_memory || bytes == 0 || bytes > MOST_SPOILED_BYTES)
        return NULL;
    const size_t page = (size_t)getpagesize(), aligned = bytes + -bytes % PB_ALIGNMENT,
                 open = bytes + -bytes % page;
    pthread_mutex_lock(&lock);
    GuardedBlock *block = find_guarded(NULL);
    char *mapping = block
                        ? mmap(NULL, open + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
                        : MAP_FAILED;
    if (mapping != MAP_FAILED) {
        mprotect(mapping + open, page, PROT_NONE);
        *block = (GuardedBlock){mapping + open - aligned, mapping, mapping + open, bytes};
    }
    pthread_mutex_unlock(&lock);
    return mapping == MAP_FAILED ? NULL : block->start;
}

static bool guarded_free(void *pointer) {
    pthread_mutex_lock(&lock);
    GuardedBlock *block = pointer ? find_guarded(pointer) : NULL;
    if (block) {
        drop_host_blocks((HostBlock){(uintptr_t)pointer, (uintptr_t)pointer + 1, false});
        munmap(block->mapping, (size_t)(block->guard - block->mapping + getpagesize()));
        *block = (GuardedBlock){0};
    }
    pthread_mutex_unlock(&lock);
    return block != NULL;
}

size_t host_heap_overrun(const void *address) {
    for (const GuardedBlock *it = guarded; it < guarded + MOST_GUARDED; it++)
        if (it->start && (uintptr_t)address - (uintptr_t)it->guard < (uintptr_t)getpagesize())
            return it->bytes;
    return 0;
}

size_t host_heap_room(const void *address) {
    const HostBlock byte = {(uintptr_t)address, (uintptr_t)address + 1, false};
    pthread_mutex_lock(&lock);
    HostBlock **node = tfind(&byte, &host_blocks, compare_blocks);
    const size_t room = node ? (*node)->end - byte.start - (*node)->is_empty : SIZE_MAX;
    pthread_mutex_unlock(&lock);
    return room;
}

void host_heap_forget(void) {
    tdestroy(host_blocks, free);
    host_blocks = NULL;
}

/* Rounding up to a power of two can double a block, so the heap is twice its limit. */
void device_heap_prepare(void) {
    const Allocation *allocation =
        device_heap.start
            ? NULL
            : allocation_create(MEMORY_HEAP, 2 * (int64_t)limit_value(cudaLimitMallocHeapSize), (PbSite){0});
    if (allocation)
        device_heap = (DeviceHeap){allocation->range.base,
                                   allocation->range.base,
                                   allocation->range.base + allocation->range.bytes,
                                   {0}};
}

void device_heap_forget(void) {
    device_heap = (DeviceHeap){0};
}

static bool uses_device_heap(void) {
    return device_heap.start && runtime.in_call && engine_is_in_kernel();
}

static void *device_allocate(size_t bytes) {
    if (bytes > (size_t)(device_heap.end - device_heap.start))
        return NULL;
    const int log_bytes = 64 - __builtin_clzll(bytes + sizeof(DeviceBlock) - 1);
    pthread_mutex_lock(&lock);
    DeviceBlock *block = device_heap.free_blocks[log_bytes];
    if (block) {
        device_heap.free_blocks[log_bytes] = block->next_free;
    } else if (device_heap.end - device_heap.next >= INT64_C(1) << log_bytes) {
        block = (DeviceBlock *)device_heap.next;
        block->log_bytes = log_bytes;
        device_heap.next += INT64_C(1) << log_bytes;
    }
    pthread_mutex_unlock(&lock);
    return block ? block + 1 : NULL;
}

static bool is_on_device_heap(const void *pointer) {
    return (uintptr_t)pointer > (uintptr_t)device_heap.start &&
           (uintptr_t)pointer <= (uintptr_t)device_heap.next;
}

static void device_free(void *pointer) {
    if (engine_is_replaying() || !is_on_device_heap(pointer))
        return;
    DeviceBlock *block = (DeviceBlock *)pointer - 1;
    /* The program may have overwritten the header, or have passed a pointer that it never got. */
    const int64_t room = device_heap.next - (unsigned char *)block,
                  bytes = INT64_C(1) << pb_min(block->log_bytes & 63, 62);
    OBSERVE_THREAD(freed, block, pb_min(bytes, room));
    pthread_mutex_lock(&lock);
    block->next_free = device_heap.free_blocks[block->log_bytes & 63];
    device_heap.free_blocks[block->log_bytes & 63] = block;
    pthread_mutex_unlock(&lock);
}

/* Does the runtime's part of a free or delete. Returns true if the C library must still free the pointer. */
static bool begin_free(void *pointer) {
    if (uses_device_heap()) {
        device_free(pointer);
        return false;
    }
    if (runtime.active && runtime.observer.freeing_on_host)
        runtime.observer.freeing_on_host(runtime.observer.context, pointer);
    if (guarded_free(pointer))
        return false;
    if (!runtime.active || !pointer || engine_is_in_kernel())
        return true;
    call_enter((PbSite){0});
    const Allocation *allocation = allocation_near(pointer);
    const bool is_cudas = allocation && allocation->range.kind != MEMORY_REGISTERED;
    if (is_cudas)
        call_report(FINDING_BAD_FREE, SEVERITY_FAILURE,
                    "free or delete was given %s, which must be freed with %s.",
                    allocation_name(allocation).text,
                    allocation->range.kind == MEMORY_PINNED ? "cudaFreeHost" : "cudaFree");
    call_leave(cudaSuccess);
    pthread_mutex_lock(&lock);
    drop_host_blocks((HostBlock){(uintptr_t)pointer, (uintptr_t)pointer + 1, false});
    pthread_mutex_unlock(&lock);
    return !is_cudas;
}

/* A module is linked with --wrap for each of the following. The names are those of C++'s operators new,
 * new[], delete and delete[] in an object file. */
#define WRAP_ALLOCATION(name, may_guard)                                                                     \
    void *real_##name(size_t bytes) __asm__(#name);                                                          \
    void *__wrap_##name(size_t bytes);                                                                       \
    void *__wrap_##name(size_t bytes) {                                                                      \
        if (uses_device_heap())                                                                              \
            return device_allocate(bytes);                                                                   \
        void *block = (may_guard) ? guarded_allocate(bytes) : NULL;                                          \
        return note_host_block(host_memory_spoil(block ? block : real_##name(bytes), bytes), bytes);         \
    }
#define WRAP_RELEASE(name, real_name)                                                                        \
    void real_##name(void *pointer) __asm__(#real_name);                                                     \
    void __wrap_##name(void *pointer);                                                                       \
    void __wrap_##name(void *pointer) {                                                                      \
        if (begin_free(pointer))                                                                             \
            real_##name(pointer);                                                                            \
    }

WRAP_ALLOCATION(malloc, true)
WRAP_ALLOCATION(_Znwm, false) /* the C++ library itself may free such a block, as it does a string's */
WRAP_ALLOCATION(_Znam, true)
WRAP_RELEASE(free, free)
WRAP_RELEASE(_ZdlPv, _ZdlPv)
WRAP_RELEASE(_ZdlPvm, _ZdlPv)
WRAP_RELEASE(_ZdaPv, _ZdaPv)
WRAP_RELEASE(_ZdaPvm, _ZdaPv)

void *__wrap_calloc(size_t count, size_t bytes);
void *__wrap_calloc(size_t count, size_t bytes) {
    size_t total;
    if (__builtin_mul_overflow(count, bytes, &total))
        return NULL;
    void *block = uses_device_heap() ? device_allocate(total) : guarded_allocate(total);
    if (uses_device_heap())
        return block ? memset(block, 0, total) : NULL;
    return note_host_block(block ? block : calloc(count, bytes), total);
}

/* The bytes of a block that is not the C library's, or 0. */
static size_t own_block_bytes(void *pointer) {
    if (pointer && uses_device_heap())
        return is_on_device_heap(pointer)
                   ? ((size_t)1 << (((DeviceBlock *)pointer - 1)->log_bytes & 63)) - sizeof(DeviceBlock)
                   : 0;
    return pointer && find_guarded(pointer) ? find_guarded(pointer)->bytes : 0;
}

void *__wrap_realloc(void *pointer, size_t bytes);
void *__wrap_realloc(void *pointer, size_t bytes) {
    const size_t old_bytes = own_block_bytes(pointer);
    if (old_bytes == 0 && !uses_device_heap())
        return begin_free(pointer) ? note_host_block(realloc(pointer, bytes), bytes) : NULL;
    void *block = __wrap_malloc(bytes);
    if (block && old_bytes > 0) {
        memcpy(block, pointer, old_bytes < bytes ? old_bytes : bytes);
        begin_free(pointer);
    }
    return block;
}
