/* The sizes that a contract allows. */
#include "bench/source/infer/probe.h"
#include "kernels/adapter/sizes.h"

Size contract_nearest_size(const Fit *fit, Size size, PbDim3 block) {
    const Contract *contract = &fit->contract;
    const int count = fit->terms.workload->size_count;
    probe_reset(fit, block.x > 0 ? block : (PbDim3){1, 1, 1});
    PbSizeRule rules[PB_MAX_SIZES];
    for (int i = 0; i < count; i++)
        rules[i] = (PbSizeRule){contract->same_as[i],
                                contract->multiple_of[i] ? (int64_t)expr_value(contract->multiple_of[i]) : 1,
                                contract->most[i], contract->pinned[i]};
    pb_apply_size_rules(rules, count, size.value);
    return size;
}
