/* Chooses the sizes, parameters and block shapes at which a user's code is run. */
#include "bench/base/memory.h"
#include "bench/source/variants.h"

#include <stdlib.h>

enum { MOST_DEFAULT_BLOCKS = 3, QUICK_STEPS = 5000000, SMALLEST_SIDE = 64 };

static void add_block(Sweep *sweep, const LaunchRules *rules, PbDim3 block) {
    for (size_t i = 0; i < sweep->block_count; i++)
        if (memcmp(&sweep->blocks[i], &block, sizeof block) == 0)
            return;
    if (rules_take_block(rules, block) && sweep->block_count < MOST_DEFAULT_BLOCKS)
        *APPEND(sweep->blocks, sweep->block_count) = block;
}

static void choose_blocks(Sweep *sweep, const LaunchRules *rules) {
    if (rules->rule == BLOCK_SPANS_DATA)
        return;
    if (sweep->blocks_given) {
        bool takes_one = false;
        for (size_t i = 0; i < sweep->block_count; i++)
            takes_one |= rules_take_block(rules, sweep->blocks[i]);
        if (!takes_one && rules->rule == BLOCK_FIXED)
            *APPEND(sweep->blocks, sweep->block_count) = rules->shape;
        if (takes_one || rules->rule == BLOCK_FIXED)
            return;
    }
    /* Some shapes have unequal sides, to catch a kernel that writes `blockIdx.y * blockDim.x`. */
    static const int64_t usual[3][4][3] = {{{256}, {64}, {1024}, {128}},
                                           {{16, 16}, {32, 8}, {32, 32}, {8, 8}},
                                           {{8, 8, 8}, {32, 4, 2}, {16, 8, 4}, {32, 16, 2}}};
    const bool *uses = rules->uses_axis;
    const int count = uses[0] + uses[1] + uses[2];
    Sweep own = {0};
    add_block(&own, rules, rules->shape);
    for (int i = 0; i < 4 && count > 0; i++) {
        const int64_t *sides = usual[count - 1][i];
        add_block(
            &own, rules,
            (PbDim3){uses[0] ? sides[0] : 1, uses[1] ? sides[uses[0]] : 1, uses[2] ? sides[count - 1] : 1});
    }
    if (!sweep->blocks_given) {
        free(sweep->blocks);
        sweep->blocks = NULL;
        sweep->block_count = 0;
    }
    for (size_t i = 0; i < (sweep->blocks_given ? 1 : own.block_count) && i < own.block_count; i++)
        *APPEND(sweep->blocks, sweep->block_count) = own.blocks[i];
    free(own.blocks);
}

/* Shrinks the first default size until it is quick on the CPU device. That size was chosen for the default
 * parameters, and other values may cost far more. */
static void shrink_first_size(Sweep *sweep) {
    const PbWorkload *workload = sweep->workload;
    Sweep first = *sweep;
    first.size_count = 1;
    for (size_t i = 0; i < sweep_problem_count(&first) && !sweep->declaration; i++)
        for (PbProblem problem = sweep_problem(&first, i);
             workload->cost(workload, &problem).steps > QUICK_STEPS && problem.size[0] > SMALLEST_SIDE;)
            for (int size = 0; size < workload->size_count; size++)
                sweep->sizes[0].value[size] = problem.size[size] /= 2;
}

static void choose_sizes(Sweep *sweep, const Inference *inferred) {
    shrink_first_size(sweep);
    Size *sizes = NULL;
    size_t count = 0;
    for (size_t i = 0; i < sweep->size_count; i++) {
        const Size size = rules_nearest_size(inferred, sweep->sizes[i],
                                             sweep->block_count > 0 ? sweep->blocks[0] : (PbDim3){0});
        if (count == 0 || memcmp(&sizes[count - 1], &size, sizeof size) != 0)
            *APPEND(sizes, count) = size;
    }
    free(sweep->sizes);
    sweep->sizes = sizes;
    sweep->size_count = count;
}

bool has_built_in_variant(const Sweep *sweep) {
    for (size_t i = 0; i < sweep->variant_count; i++)
        if (!sweep->variants[i].source)
            return true;
    return false;
}

Sweep sweep_for_kernel(const Sweep *sweep, const Inference *inferred) {
    Sweep bare = *sweep;
    bare.variant_count = 0;
    Sweep copy = sweep_copy(&bare);
    if (!inferred) { /* one row is enough to say that there is nothing to run */
        copy.size_count = copy.block_count = 1;
        for (int i = 0; i < copy.workload->param_count; i++)
            copy.params[i].count = 1;
        return copy;
    }
    for (int i = 0; i < copy.workload->param_count; i++)
        if (inferred->learnt[i])
            copy.params[i].values[0] = inferred->symbols.problem.param[i];
    if (inferred->other_radius > 0 && !has_built_in_variant(sweep)) {
        ParamAxis *radii = &copy.params[inferred->symbols.radius];
        *APPEND(radii->values, radii->count) = (PbValue){.number = inferred->other_radius};
    }
    choose_blocks(&copy, &inferred->rules);
    if (!copy.sizes_given && !copy.workload->fixed_data)
        choose_sizes(&copy, inferred);
    return copy;
}

Sweep sweep_of_problem(const Sweep *sweep, const PbProblem *problem) {
    Sweep copy = sweep_for_kernel(sweep, NULL);
    memcpy(copy.sizes[0].value, problem->size, sizeof problem->size);
    for (int i = 0; i < copy.workload->param_count; i++)
        copy.params[i].values[0] = problem->param[i];
    return copy;
}

Sweep sweep_for_entry(const Sweep *sweep, const Binding *binding, int64_t longest) {
    Sweep bare = *sweep;
    bare.variant_count = 0;
    Sweep copy = sweep_copy(&bare);
    const PbWorkload *workload = copy.workload;
    for (int i = 0; i < workload->param_count; i++)
        if (!copy.params[i].given || text_equal(workload->params[i].name, pb_forms_of(workload)->cap))
            copy.params[i].values[0] = binding->problem.param[i];
    if (copy.sizes_given || workload->fixed_data)
        return copy;
    shrink_first_size(&copy);
    copy.size_count = longest > 0 ? 1 : copy.size_count;
    for (Size *size = copy.sizes; size < copy.sizes + copy.size_count; size++) {
        /* The 1-D form gets a single row with as many elements as the 2-D size has. */
        if (binding->rules[1].pinned == 1)
            size->value[0] *= size->value[1];
        if (longest > 0 && size->value[0] > longest)
            size->value[0] = longest;
        /* A long filter under a valid border may not fit the usual size. */
        PbProblem problem = binding->problem;
        memcpy(problem.size, size->value, sizeof size->value);
        if (workload->admit)
            workload->admit(workload, &problem);
        memcpy(size->value, problem.size, sizeof size->value);
        pb_apply_size_rules(binding->rules, workload->size_count, size->value);
    }
    return copy;
}
