/* Which devices' times may be set against each other. */
#ifndef TRACK_DEVICE_H
#define TRACK_DEVICE_H

#include "bench/model/machine.h"

/* "NVIDIA H200 (132 SMs)": equal for two cards of one model, and not for a slice of one. The caller's to
 * free.
 */
char *device_model(const DeviceInfo *device);

/* NULL for the same model. Otherwise "another GPU model: A against B", which is the caller's to free. */
char *device_difference(const DeviceInfo *first, const DeviceInfo *second);

#endif
