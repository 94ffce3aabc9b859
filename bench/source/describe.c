#include "bench/source/describe.h"

#include "bench/base/file.h"

#include <inttypes.h>
#include <stdlib.h>

const char *describe_kernel(const Inference *inferred) {
    Text text = {0};
    text_add(&text, "%s", inferred->name);
    for (size_t i = 0; i < inferred->template_count; i++) {
        const TemplateArgument *argument = &inferred->template_arguments[i];
        text_add(&text, "%s%s", i ? ", " : "<",
                 argument->type ? argument->type
                                : arena_format(inferred->arena, "%.0f", expr_value(argument->number)));
    }
    text_add(&text, "%s", inferred->template_count > 0 ? ">" : "");
    return arena_take(inferred->arena, &text);
}

static const char *describe_sides(const Inference *inferred, const Expr *const sides[3]) {
    Text text = {0};
    int count = 3;
    while (count > 1 && sides[count - 1]->op == OP_NUMBER && sides[count - 1]->number == 1)
        count--;
    for (int i = 0; i < count; i++)
        text_add(&text, "%s%s", i ? ", " : "(", expr_text(inferred->arena, sides[i]));
    text_add(&text, ")");
    return arena_take(inferred->arena, &text);
}

const char *describe_block(const Inference *inferred) {
    const LaunchRules *rules = &inferred->rules;
    Text text = {0};
    if (rules->rule == BLOCK_FIXED) {
        text_add(&text, "block ");
        text_add_dim3(&text, rules->shape);
        text_add(&text, " only (%s)", rules->shape_from);
    } else if (rules->rule == BLOCK_SPANS_DATA) {
        text_add(&text, "block %s", describe_sides(inferred, rules->block));
    } else {
        text_add(&text, "any %sblock", rules->rule == BLOCK_SQUARE ? "square " : "");
        int ignored = 0;
        for (int axis = 0; axis < 3; axis++)
            if (!rules->uses_axis[axis] && !(axis == 2 && rules->z_picks_buffer))
                text_add(&text, ignored++ ? " and .%c" : " (it ignores threadIdx.%c", "xyz"[axis]);
        text_add(&text, "%s",
                 ignored == 0   ? ""
                 : ignored == 1 ? ", so that side is 1)"
                                : ", so those sides are 1)");
        text_add(&text, "%s",
                 rules->z_picks_buffer ? " with z = 1, as threadIdx.z picks a plane and there is one" : "");
    }
    return arena_take(inferred->arena, &text);
}

const char *describe_sizes(const Inference *inferred) {
    const LaunchRules *rules = &inferred->rules;
    const PbWorkload *workload = inferred->symbols.workload;
    Text text = {0};
    int equal = 0;
    for (int first = 0; first < workload->size_count; first++) {
        Text names = {0};
        int count = 0;
        for (int i = first; i < workload->size_count; i++)
            if (rules->same_as[i] == first)
                text_add(&names, "%s%s", count++ ? " = " : "", workload->size_keys[i]);
        const char *group = arena_take(inferred->arena, &names), *comma = text.length > 0 ? ", " : "";
        if (count > 0 && rules->pinned[first] > 0)
            text_add(&text, "%s%s = %" PRId64, comma, group, rules->pinned[first]);
        else if (count > 1)
            text_add(&text, "%s%s", comma, group);
        equal = rules->pinned[first] == 0 && count > equal ? count : equal;
    }
    for (int i = 0; i < workload->size_count; i++) {
        if (rules->multiple_of[i] && rules->pinned[i] == 0)
            text_add(&text, "%s%s a multiple of %s", text.length > 0 ? ", " : "", workload->size_keys[i],
                     expr_text(inferred->arena, rules->multiple_of[i]));
        if (rules->most[i] > 0 && rules->pinned[i] == 0)
            text_add(&text, "%s%s up to %" PRId64, text.length > 0 ? ", " : "", workload->size_keys[i],
                     rules->most[i]);
    }
    const bool is_square = equal == workload->size_count && equal > 1;
    return text.length == 0 ? NULL
                            : arena_format(inferred->arena, is_square ? "square sizes only (%s)" : "%s only",
                                           arena_take(inferred->arena, &text));
}

const char *describe_param(const Inference *inferred, int param) {
    const PbParam *about = &inferred->symbols.workload->params[param];
    Text text = {0};
    text_add(&text, "%s=", about->name);
    text_add_value(&text, about, &inferred->symbols.problem.param[param]);
    return arena_take(inferred->arena, &text);
}

static const char *describe_operand(const Inference *inferred, const Operand *operand) {
    if (operand->starts_as != NONE)
        return arena_format(inferred->arena, "%s and then %s",
                            inferred->symbols.buffers[operand->starts_as].name,
                            inferred->symbols.buffers[operand->buffer].name);
    if (operand->buffer != NONE)
        return inferred->symbols.buffers[operand->buffer].name;
    if (operand->plane > 0)
        return operand->plane == 1 ? "red" : operand->plane == 2 ? "green" : "blue";
    if (operand->holds_coefficients)
        return "{c0, c1, c1, ...}";
    return operand->formula    ? expr_text(inferred->arena, operand->formula)
           : operand->argument ? "null"
                               : NULL;
}

static void add_launch(Text *text, const Inference *inferred) {
    const LaunchRules *rules = &inferred->rules;
    text_add(text, "Launch: %s; grid %s", describe_block(inferred), describe_sides(inferred, rules->grid));
    if (rules->shared->op != OP_NUMBER || rules->shared->number != 0)
        text_add(text, "; %s bytes of dynamic shared memory", expr_text(inferred->arena, rules->shared));
    text_add(text, "%s\n", rules->zeroes_output ? "; the output is cleared first, within the time" : "");
}

void text_add_inference(Text *text, const Inference *inferred) {
    const Token *name = inferred->kernel->names[0];
    text_add(text, "Kernel: %s, at %s:%d\nBinding:", describe_kernel(inferred), path_name(name->file),
             name->line);
    int count = 0;
    for (const Operand *operand = inferred->operands; operand < inferred->operands + inferred->operand_count;
         operand++)
        if (describe_operand(inferred, operand))
            text_add(text, "%s %s=%s", count++ ? "," : "", operand->name,
                     describe_operand(inferred, operand));
    text_add(text, "\n");
    add_launch(text, inferred);
    if (describe_sizes(inferred))
        text_add(text, "Sizes: %s\n", describe_sizes(inferred));
    for (size_t i = 0; i < inferred->remark_count; i++)
        text_add(text, "Note: %s\n", inferred->remarks[i]);
}

const char *describe_compile_error(Arena *arena, const char *source, const char *output) {
    char *parent = path_folder(source);
    const char *folder = arena_format(arena, "%s/", parent);
    free(parent);
    Text said = {0};
    for (const char *at = output; *at;)
        if (text_starts_with(at, folder))
            at += strlen(folder);
        else
            text_add_bytes(&said, at++, 1);
    const char *lines = arena_take(arena, &said), *first = strstr(lines, "error");
    while (first && first > lines && first[-1] != '\n')
        first--;
    const char *line = first ? arena_copy(arena, first, strcspn(first, "\n")) : "";
    return arena_format(arena, "It does not compile: %s\n%s", line, lines);
}

const char *describe_first_error(Arena *arena, const char *output) {
    const char *line = strstr(output, "error");
    line = line ? line : output + strcspn(output, ":");
    while (line > output && line[-1] != '\n' && line[-1] != '/')
        line--;
    return arena_copy(arena, line, strcspn(line, "\n"));
}
