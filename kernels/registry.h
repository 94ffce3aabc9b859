/* The built-in workloads. */
#ifndef PB_REGISTRY_H
#define PB_REGISTRY_H

#include "kernels/workload.h"

/* The workload at `index`, or NULL past the last. */
const PbWorkload *pb_workload_at(int index);

/* The workload of this exact name, or NULL. */
const PbWorkload *pb_workload_named(const char *name);

/* Whether the `when` of a row in the workload's table holds for `problem`. */
bool pb_variant_applies(const PbWorkload *workload, const PbVariant *variant, const PbProblem *problem);

#endif
