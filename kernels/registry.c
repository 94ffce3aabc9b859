#include "kernels/registry.h"

#include <string.h>

/* Meson writes this list from the folders that kernels/meson.build names: WORKLOAD(vecadd), and so on. */
#define WORKLOAD(name) extern const PbWorkload pb_workload_##name;
PB_WORKLOADS
#undef WORKLOAD

const PbWorkload *pb_workload_at(int index) {
#define WORKLOAD(name) &pb_workload_##name,
    static const PbWorkload *const workloads[] = {PB_WORKLOADS NULL};
#undef WORKLOAD
    return index >= 0 && index < PB_COUNT(workloads) ? workloads[index] : NULL;
}

const PbWorkload *pb_workload_named(const char *name) {
    for (int i = 0; pb_workload_at(i); i++)
        if (strcmp(pb_workload_at(i)->name, name) == 0)
            return pb_workload_at(i);
    return NULL;
}

bool pb_variant_applies(const PbWorkload *workload, const PbVariant *variant, const PbProblem *problem) {
    if (!variant->when)
        return true;
    for (int i = 0; i < workload->param_count; i++) {
        const size_t length = strlen(workload->params[i].name);
        if (strncmp(variant->when, workload->params[i].name, length) == 0 && variant->when[length] == '=')
            return strcmp(variant->when + length + 1, problem->param[i].text) == 0;
    }
    return false;
}
