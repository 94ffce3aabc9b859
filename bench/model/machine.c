#include "bench/model/machine.h"

const char *const device_kind_names[] = {"cuda", "cpu", NULL};

static const Field device_fields[] = {
    FIELD(DeviceInfo, kind, FIELD_NAME, .flags = FIELD_REQUIRED, .detail = device_kind_names),
    FIELD(DeviceInfo, name, FIELD_TEXT, .flags = FIELD_REQUIRED),
    FIELD(DeviceInfo, uuid, FIELD_TEXT),
    FIELD(DeviceInfo, index, FIELD_INTEGER),
    FIELD(DeviceInfo, arch, FIELD_INTEGER),
    FIELD(DeviceInfo, multiprocessors, FIELD_INTEGER),
    FIELD(DeviceInfo, memory_bytes, FIELD_INTEGER),
    FIELD(DeviceInfo, l2_bytes, FIELD_INTEGER),
    FIELD(DeviceInfo, shared_per_block, FIELD_INTEGER),
    FIELD(DeviceInfo, shared_per_sm, FIELD_INTEGER),
    FIELD(DeviceInfo, threads_per_sm, FIELD_INTEGER),
    FIELD(DeviceInfo, blocks_per_sm, FIELD_INTEGER),
    FIELD(DeviceInfo, registers_per_sm, FIELD_INTEGER),
    FIELD(DeviceInfo, sm_clock_mhz, FIELD_INTEGER),
    FIELD(DeviceInfo, memory_clock_mhz, FIELD_INTEGER),
    FIELD(DeviceInfo, memory_peak_gbps, FIELD_NUMBER),
    FIELD(DeviceInfo, power_limit_w, FIELD_NUMBER),
    FIELD(DeviceInfo, driver, FIELD_TEXT),
    FIELD(DeviceInfo, toolkit, FIELD_TEXT),
};
const RecordType device_info_type = RECORD_TYPE(DeviceInfo, device_fields);

static const Field ceilings_fields[] = {
    FIELD(Ceilings, empty_us, FIELD_NUMBER),
    FIELD(Ceilings, copy_gbps, FIELD_NUMBER),
    FIELD(Ceilings, fma_gflops, FIELD_NUMBER),
    FIELD(Ceilings, tensor_gflops, FIELD_NUMBER),
};
const RecordType ceilings_type = RECORD_TYPE(Ceilings, ceilings_fields);

PbTarget device_target(const DeviceInfo *device) {
    return (PbTarget){(int)device->arch, (int)device->multiprocessors, device->shared_per_block,
                      device->l2_bytes};
}
