/* A bare kernel that fails in every launch that we try may have been launched wrongly. But if `main` does the
 * whole job with one launch of it, and our copy of that launch is right too, then we know how it is launched.
 * Its failure at other sizes is then its own. */
#include "bench/source/host/examination.h"
#include "bench/source/host/written_launch.h"
#include "reference/numbers.h"

/* Whether our grid at the size of `main` is the one that it launched. */
static bool has_same_grid(const PbWorkload *workload, const KernelLaunch *launch, const OwnLaunch *own) {
    const int64_t *size = own->problem.size;
    if (launch->tile[0] == 0)
        return own->blocks == 1;
    if (launch->tile[1] > 0)
        return own->blocks == pb_ceil_div(size[0], launch->tile[0]) * pb_ceil_div(size[1], launch->tile[1]);
    return own->blocks == pb_ceil_div(problem_elements(workload, &own->problem), launch->tile[0]);
}

/* Returns false if the binding cannot describe the problem. */
static bool pin(const PbWorkload *workload, const PbProblem *problem, Binding *binding) {
    binding->problem = *problem;
    for (int i = 0; i < workload->size_count; i++) {
        PbSizeRule *rule = &binding->rules[i];
        if (rule->multiple_of > 1 || (rule->pinned > 0 && rule->pinned != problem->size[i]) ||
            problem->size[rule->same_as] != problem->size[i])
            return false;
        rule->pinned = problem->size[i];
        rule->most = 0;
    }
    return true;
}

bool own_launch_bind(const Examination *exam, const ExaminedEntry *failed, Entry *entry) {
    const PbWorkload *workload = exam->sweep->workload;
    const LaunchedKernel *launched = examination_launch_of(exam, entry->kernel);
    const OwnLaunch *own = launched ? &launched->own : NULL;
    if (!failed->doubt || failed->question || failed->pilot.score > RIGHT_NOWHERE ||
        failed->pilot.needs_gpu || !own || own->blocks == 0 || own->block.x == 0 || own->problem.counted ||
        entry->own_size.name)
        return false;
    const Binding *all = entry->bindings, *end = all + entry->binding_count;
    entry->bindings = NULL;
    entry->binding_count = 0;
    for (const Binding *it = all; it < end; it++) {
        Binding binding = *it;
        if (!binding.signature || binding.launch.has_sections ||
            !has_same_grid(workload, &binding.launch, own) || !pin(workload, &own->problem, &binding))
            continue;
        if (own->blocks == 1 && !launch_divides_its_size(entry->unit, entry->function))
            binding.launch.tile[0] = binding.launch.tile[1] = 0;
        *PUSH(exam->unit->arena, entry->bindings, entry->binding_count) = binding;
    }
    return entry->binding_count > 0;
}

bool own_launch_halve(Binding binding, Entry *entry) {
    if (binding.launch.tile[0] > 0)
        return false;
    const PbWorkload *workload = entry->sweep->workload;
    for (int i = 0; i < workload->size_count; i++)
        binding.problem.size[i] = binding.rules[i].pinned;
    const int64_t elements = problem_elements(workload, &binding.problem);
    if (workload->size_count == 1 && binding.launch.block.x > 2 * elements)
        return false;
    for (int i = 0; i < workload->size_count; i++)
        binding.problem.size[i] = binding.rules[i].pinned = pb_ceil_div(binding.problem.size[i], 2);
    PbDim3 *block = &binding.launch.block;
    block->x = block->y > 1 ? pb_ceil_div(block->x, 2)
                            : pb_ceil_div(block->x * problem_elements(workload, &binding.problem), elements);
    block->y = pb_ceil_div(block->y, 2);
    entry->bindings[0] = binding;
    entry->binding_count = 1;
    return true;
}

ExaminedEntry own_launch_at_any_size(const Entry *entry, ExaminedEntry repeated) {
    const PbWorkload *workload = entry->sweep->workload;
    PbSizeRule *rules = repeated.binding.rules;
    /* One block is asked for no more than `main` asks of it. A single row stays a single row. */
    for (int i = 0; i < workload->size_count; i++)
        if (i == 0 || rules[i].pinned > 1) {
            rules[i].most = repeated.binding.launch.tile[0] == 0 ? rules[i].pinned : 0;
            rules[i].pinned = 0;
        }
    /* If `main` leaves most of the block's threads idle, the kernel must also be right with an element for
     * each. */
    if (workload->size_count == 1 && rules[0].most > 0 && repeated.binding.launch.block.x > 2 * rules[0].most)
        rules[0].most = pb_max(rules[0].most, entry_room_of_block(entry, repeated.binding.launch.block));
    return repeated;
}
