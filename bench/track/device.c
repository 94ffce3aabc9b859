#include "bench/track/device.h"

#include "bench/base/text.h"

#include <stdlib.h>

char *device_model(const DeviceInfo *device) {
    const bool cpu = device->kind == DEVICE_CPU;
    if (device->multiprocessors < 0)
        return text_format("%s%s", device->name, cpu ? " (CPU device)" : "");
    return text_format("%s (%s%lld %s%s)", device->name, cpu ? "CPU device, " : "",
                       (long long)device->multiprocessors, cpu ? "thread" : "SM",
                       device->multiprocessors == 1 ? "" : "s");
}

char *device_difference(const DeviceInfo *first, const DeviceInfo *second) {
    char *one = device_model(first), *other = device_model(second), *difference = NULL;
    const char *what = first->kind != second->kind ? "device kind"
                       : first->kind == DEVICE_CPU ? "CPU model"
                                                   : "GPU model";
    if (!text_equal(one, other))
        difference = text_format("another %s: %s against %s", what, one, other);
    free(one), free(other);
    return difference;
}
