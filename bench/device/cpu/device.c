/* The CPU device's table of operations. Its memory is the host's, and a launch is over when it returns. */
#include "bench/device/device.h"

#include "bench/base/hash.h"
#include "bench/base/memory.h"
#include "bench/base/process.h"
#include "bench/device/cpu/scheduler/guarded.h"
#include "bench/device/cpu/scheduler/shared.h"
#include "bench/device/cpu/scheduler/signals.h"
#include "bench/device/cpu/stream.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { EVICTION_BYTES = 32 << 20, CACHE_LINE = 64, LARGE_REGION = 16 << 20 };

struct Device {
    Pool *pool;
    int64_t gap;
    Region eviction; /* mapped when it is first needed */
};

static char *processor_name(void) {
    char line[256];
    char name[sizeof line] = "CPU";
    FILE *file = fopen("/proc/cpuinfo", "re");
    while (file && fgets(line, sizeof line, file) && sscanf(line, "model name : %255[^\n]", name) != 1)
        continue;
    if (file)
        fclose(file);
    return text_printable(name);
}

/* Only half of the free memory is offered, since the harness keeps its own copies of a case's buffers
 * there. */
static int64_t cpu_free_bytes(Device *device) {
    (void)device;
    return host_free_bytes() / 2;
}

static bool cpu_open(int index, Device **device, DeviceInfo *info, Error *error) {
    const int cores = process_cores() < MAX_CORES ? process_cores() : MAX_CORES;
    const int64_t gap = guarded_widest_gap();
    Pool *pool = pool_create(cores, gap);
    if (!pool)
        return fail(error, EXIT_MACHINE, "there is not enough memory to open the CPU device");
    *device = xcalloc(1, sizeof **device);
    **device = (Device){.pool = pool, .gap = gap};
    info->kind = DEVICE_CPU;
    info->name = processor_name();
    info->index = index;
    info->arch = 0;
    info->multiprocessors = cores;
    info->memory_bytes = (int64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    info->shared_per_block = MAX_DYNAMIC_SHARED;
    return true;
}

static void cpu_close(Device *device) {
    pool_destroy(device->pool);
    guarded_unmap(&device->eviction, device->gap);
    free(device);
}

static bool cpu_map(Device *device, int64_t bytes, Region *region) {
    /* Free memory is checked first, because Linux grants any mapping and later kills a process that uses too
     * much. */
    if ((bytes >= LARGE_REGION && bytes > host_free_bytes()) || !guarded_map(bytes, device->gap, region))
        return false;
    if (bytes >= LARGE_REGION)
        madvise(region->base, (size_t)region->bytes, MADV_HUGEPAGE);
    return true;
}

static void cpu_unmap(Device *device, Region *region) {
    guarded_unmap(region, device->gap);
}

static bool cpu_copy(Device *device, void *to, const void *from, int64_t bytes, Fault *fault) {
    (void)device, (void)fault;
    if (bytes > 0)
        memcpy(to, from, (size_t)bytes);
    return true;
}

static bool cpu_fill(Device *device, void *to, int byte, int64_t bytes, Fault *fault) {
    (void)device, (void)fault;
    if (bytes > 0)
        memset(to, byte, (size_t)bytes);
    return true;
}

static bool cpu_checksum(Device *device, const void *data, int64_t bytes, uint64_t *sum, Fault *fault) {
    (void)device, (void)fault;
    *sum = hash_many_bytes(0, data, (size_t)bytes);
    return true;
}

/* A core that faulted inside printf never releases stdout's lock, so this must not wait for the lock. */
static void flush_kernel_output(void) {
    if (ftrylockfile(stdout) == 0) {
        fflush(stdout);
        funlockfile(stdout);
    }
}

static bool cpu_run(Device *device, const Work *work, ThreadOrder order, Fault *fault) {
    signals_catch();
    const bool ran =
        stream_enqueue(work, (Stream){device->pool, .reverse = order == ORDER_REVERSE, .checked = true,
                                      .watch = work->watch, .checker = work->checker, .fault = fault});
    signals_restore();
    flush_kernel_output();
    return ran;
}

static bool evict_caches(Device *device, Fault *fault) {
    if (!device->eviction.base) {
        if (!cpu_map(device, EVICTION_BYTES, &device->eviction)) {
            *fault = (Fault){FAULT_OTHER, {"there is no memory left to evict the caches with"}, NULL};
            return false;
        }
        /* Unwritten pages all share one physical page, and so would evict nothing. */
        memset(device->eviction.base, 1, EVICTION_BYTES);
    }
    const volatile unsigned char *bytes = device->eviction.base;
    for (int i = 0; i < EVICTION_BYTES; i += CACHE_LINE)
        (void)bytes[i];
    return true;
}

static bool cpu_time(Device *device, Batch *batch, Fault *fault) {
    bool ran = true;
    batch->gate_expired = false;
    signals_catch();
    for (int i = 0; ran && i < batch->count; i++) {
        ran = device_restore(&cpu_device_ops, device, batch->preparation[i].originals, fault) &&
              (batch->cache != CACHE_COLD || evict_caches(device, fault));
        const double start = now_seconds();
        ran = ran && stream_enqueue(batch->work[i], (Stream){device->pool, .fault = fault});
        batch->microseconds[i] = 1e6 * (now_seconds() - start);
    }
    signals_restore();
    flush_kernel_output();
    return ran;
}

const DeviceOps cpu_device_ops = {
    .locates_faults = true,
    .open = cpu_open,
    .close = cpu_close,
    .free_bytes = cpu_free_bytes,
    .map = cpu_map,
    .unmap = cpu_unmap,
    .upload = cpu_copy,
    .download = cpu_copy,
    .copy = cpu_copy,
    .fill = cpu_fill,
    .checksum = cpu_checksum,
    .run = cpu_run,
    .time = cpu_time,
};
