/* Writes the C++ that calls an entry function, or launches a bare kernel, under one binding. */
#include "bench/source/describe.h"
#include "bench/source/host/calls.h"
#include "bench/source/host/entry.h"
#include "bench/source/infer/probe.h"

#include <inttypes.h>

static const char *type_name(Arena *arena, Type type) {
    return type.is_real ? (type.bytes == 8 ? "double" : "float")
                        : arena_format(arena, "%sint%d_t", type.bytes == 1 ? "u" : "", 8 * type.bytes);
}

/* Whether an index has a term such as `blockIdx.x * NUM_BINS`. The `blockIdx.x * blockDim.x` of a thread's
 * own index is none, nor is anything within the brackets of `counts[data[...]]`. */
static bool has_stride_for_each_block(Span index) {
    for (const Token *token = index.begin; token < index.end;
         token = is(token, "[") ? skip_group(token) : token + 1)
        if (is(token, "blockIdx") && ((is(token + 3, "*") && !is(token + 4, "blockDim")) ||
                                      (is(token - 1, "*") && !is(token - 4, "blockDim"))))
            return !span_find(index, "threadIdx") || span_find(index, "[");
    return false;
}

/* Whether the index names a variable that has such a term, as in `int offset = blockIdx.x * NUM_BINS`. */
static bool names_stride_for_each_block(Span body, Span index) {
    for (const Token *name = index.begin; name < index.end;
         name = is(name, "[") ? skip_group(name) : name + 1)
        for (const Token *token = body.begin; name->kind == TOKEN_WORD && token < index.begin; token++)
            if (is(token, name->text) && is(token + 1, "=") &&
                has_stride_for_each_block((Span){token + 2, skip_until(token + 2, ", ;")}))
                return true;
    return false;
}

/* The book's first private histogram keeps a copy of the counts for each block in its output, as in
 * `histo[blockIdx.x * NUM_BINS + bin]`, and adds them up in the first copy. */
static bool has_private_copies(const Entry *entry, const char *output) {
    if (!entry->kernel || !pb_forms_of(entry->sweep->workload)->may_have_private_copies)
        return false;
    const Span body = entry->function->body;
    for (const Token *token = body.begin; token < body.end; token++) {
        if (!is(token, output) || !is_any(token + 1, "[ +"))
            continue;
        const Span index = {token + 2, skip_until(token + 2, ", ;")};
        if (has_stride_for_each_block(index) || names_stride_for_each_block(body, index))
            return true;
    }
    return false;
}

static const char *callee_of(const Entry *entry) {
    return arena_format(entry->unit->arena, "%s%s%s", entry->kernel ? "" : "::", entry->function->scope,
                        entry->instance ? describe_kernel(entry->instance) : entry->name);
}

/* The declared type is copied, since the function may be overloaded. That of a template depends on its
 * arguments. */
static const char *parameter_type(const Entry *entry, int position) {
    Arena *arena = entry->unit->arena;
    if (entry->instance)
        return arena_format(arena, "PbParameter<%d, decltype(&%s)>::Type", position, callee_of(entry));
    return arena_format(arena, "PbParameter<0, void (*)(%s)>::Type",
                        span_text(arena, parameter_at(entry->function, position)));
}

typedef struct CallText {
    Text before, arguments, after;
} CallText;

/* The vector that is passed for a parameter, or that is a member of the struct that is. */
static const char *vector_name(const Entry *entry, size_t index) {
    const Argument *it = &entry->parameters[index];
    return it->owner ? arena_format(entry->unit->arena, "struct%d.blank.value.%s", it->position, it->member)
                     : arena_format(entry->unit->arena, "vector%zu.value", index);
}

static const char *place_of(const Entry *entry, size_t index) {
    return entry->is_on_host[index] ? "PB_ON_HOST" : entry->is_managed[index] ? "PB_MANAGED" : "PB_ON_DEVICE";
}

/* Returns the statement that makes `answer` the workload's output. */
static const char *store_answer(const Entry *entry, const Binding *binding, const char *answer) {
    const PbWorkload *workload = entry->sweep->workload;
    PbBuffer buffers[PB_MAX_BUFFERS];
    int output = workload->buffers(workload, &binding->problem, buffers) - 1;
    while (output > 0 && !pb_is_checked(&buffers[output]))
        output--;
    return arena_format(entry->unit->arena, "pb_store_answer<%s>(launch, %d, %s)",
                        element_name(buffers[output].type), output, answer);
}

/* A bare kernel's grid covers the workload's `work_items`, or else its sizes. */
static const char *grid_of(const Entry *entry, const Binding *binding) {
    const KernelLaunch *launch = &binding->launch;
    const PbWorkload *workload = entry->sweep->workload;
    const char *items = pb_forms_of(workload)->work_items;
    const char *along_x = entry->is_step ? "steps.items()" : items ? items : workload->size_keys[0];
    const char *along_y = along_x;
    if (launch->tile[1] > 0 && workload->size_count == 1) {
        /* The kernel takes the one size as a picture's two sides, and `way` says which runs along x. */
        along_x = binding->signature->numbers[launch->way].formula;
        along_y = binding->signature->numbers[1 - launch->way].formula;
    } else if (launch->tile[1] > 0) {
        /* Either size may run along x, so the grid is square. Blocks that lie outside the data must do
         * nothing anyway. */
        along_x = along_y =
            arena_format(entry->unit->arena, "pb_max(%s, %s)", along_x, workload->size_keys[1]);
    }
    return arena_format(entry->unit->arena, "dim3(pb_blocks(%s, %" PRId64 "), pb_blocks(%s, %" PRId64 "))",
                        along_x, launch->tile[0], along_y, launch->tile[1]);
}

/* Gives a bare kernel one output for each block. Of a histogram's copies, the first ends as the result. Sums
 * are added up. */
static const char *output_for_each_block(CallText *call, const Entry *entry, const Binding *binding,
                                         size_t position, const char *type) {
    const char *prefix = entry->unit->reading.arch > 0 ? "pb_" : "";
    const int buffer = binding->arguments[position].buffer;
    text_add(&call->before,
             "        %s *copies;\n        const dim3 grid = %s;\n"
             "        const size_t copy_count = size_t(grid.x) * grid.y, all_copies = %s * copy_count;\n"
             "        %scudaMalloc(&copies, all_copies);\n",
             type, grid_of(entry, binding),
             binding->launch.leaves_sums
                 ? "sizeof *copies"
                 : arena_format(entry->unit->arena, "launch->buffer_bytes[%d]", buffer),
             prefix);
    if (binding->clears_output)
        text_add(&call->before, "        %scudaMemset(copies, 0, all_copies);\n", prefix);
    text_add(&call->after, "        %s;\n",
             store_answer(entry, binding,
                          binding->launch.leaves_sums ? "pb_add_up(launch, copies, copy_count)" : "copies"));
    return "PbAnyPointer{copies}";
}

static const char *pointer_for(CallText *call, const Entry *entry, const Binding *binding, size_t position) {
    const PbWorkload *workload = entry->sweep->workload;
    const EntryArgument *argument = &binding->arguments[position];
    PbBuffer buffers[PB_MAX_BUFFERS];
    workload->buffers(workload, &binding->problem, buffers);
    const int index = argument->buffer;
    const PbBuffer *buffer = &buffers[index];
    const Type type = entry->parameters[position].type;
    const bool is_converted = needs_conversion(pb_forms_of(workload), type, buffer);
    const bool is_updated = argument->starts_as != NONE || buffer->role == PB_INOUT;
    const bool is_cleared = !is_updated && pb_is_checked(buffer) && binding->clears_output;
    if (argument->starts_as != NONE)
        text_add(&call->before, "        pb_entry_copy(launch, %d, %d);\n", index, argument->starts_as);
    if (is_cleared)
        text_add(&call->before, "        pb_entry_clear(launch, %d, %d);\n", index,
                 pb_forms_of(workload)->output_starts_as_byte);
    if (pb_is_checked(buffer) && binding->launch.leaves_sums)
        return output_for_each_block(call, entry, binding, position, type_name(entry->unit->arena, type));
    if (is_cleared && !is_converted && has_private_copies(entry, entry->parameters[position].name))
        return output_for_each_block(call, entry, binding, position, element_name(buffer->type));
    if (!is_converted && !entry->is_on_host[position] && !entry->is_managed[position])
        return arena_format(entry->unit->arena, "PbAnyPointer{launch->buffer[%d]}", index);
    const char *ours = element_name(buffer->type);
    text_add(
        &call->before,
        "        static PbStaged<%s, %s> staged%zu;\n        const PbAnyPointer pointer%zu = staged%zu.fill(launch, %d, %s, %d);\n",
        ours, is_converted ? type_name(entry->unit->arena, type) : ours, position, position, position, index,
        place_of(entry, position), is_updated);
    if (entry->is_vector[position] && pb_is_checked(buffer))
        text_add(&call->after, "        pb_copy_vector(%s, staged%zu.host, staged%zu.count);\n",
                 vector_name(entry, position), position, position);
    if (pb_is_checked(buffer))
        text_add(&call->after, "        staged%zu.read_back(launch, %d);\n", position, index);
    return arena_format(entry->unit->arena, "pointer%zu", position);
}

static const char *launch_text(const Entry *entry, const Binding *binding, int shared_bytes) {
    if (!entry->kernel)
        return "";
    return arena_format(entry->unit->arena, "<<<%s, dim3(%" PRId64 ", %" PRId64 "), %d%s>>>",
                        grid_of(entry, binding), binding->launch.block.x, binding->launch.block.y,
                        shared_bytes, entry->unit->reading.arch > 0 ? ", pb_launch_stream()" : "");
}

/* Returns the expression that is passed for one number or pointer. */
static const char *value_of(CallText *call, const Entry *entry, const Binding *binding, size_t index) {
    if (binding->arguments[index].buffer != NONE)
        return pointer_for(call, entry, binding, index);
    if (binding->arguments[index].holds_lengths) {
        text_add(
            &call->before,
            "        static PbStaged<int, int> staged%zu;\n        const PbAnyPointer pointer%zu = staged%zu.fill_with_lengths(launch, %s);\n",
            index, index, index, place_of(entry, index));
        return arena_format(entry->unit->arena, "pointer%zu", index);
    }
    if (!binding->arguments[index].is_scratch)
        return binding->arguments[index].formula;
    text_add(
        &call->before,
        "        void *scratch%zu;\n        %scudaMalloc(&scratch%zu, 2 * launch->buffer_bytes[0] + 65536);\n",
        index, entry->unit->reading.arch > 0 ? "pb_" : "", index);
    return arena_format(entry->unit->arena, "PbAnyPointer{scratch%zu}", index);
}

/* Offsets that come with lengths have no element for the end of the last list. */
static void fill_vector(CallText *call, const Entry *entry, const Binding *binding, size_t index) {
    if (entry->is_unused[index])
        return;
    bool lacks_last = false;
    for (size_t i = 0; i < entry->parameter_count; i++)
        lacks_last |= binding->arguments[i].holds_lengths && binding->arguments[index].buffer == 0;
    value_of(call, entry, binding, index);
    text_add(&call->before,
             "        const auto filled%zu = pb_fill_vector(%s, staged%zu.host, staged%zu.count - %d);\n",
             index, vector_name(entry, index), index, index, lacks_last);
}

/* Returns the expression for an answer that is left in an argument's array. */
static const char *answer_held_by(const Entry *entry, const Binding *binding, size_t index) {
    if (binding->launch.sums_apart == 0)
        return arena_format(entry->unit->arena, "held%zu.pointer", index);
    return arena_format(entry->unit->arena, "pb_add_up(launch, held%zu.pointer, %s.x, %" PRId64 ")", index,
                        grid_of(entry, binding), binding->launch.sums_apart);
}

/* Adds the argument for one declared parameter. A struct starts as zeros, and gets the members that are used.
 */
static void add_argument(CallText *call, const Entry *entry, const Binding *binding, int position) {
    const Argument *first = entry->parameters, *end = first + entry->parameter_count;
    for (const Argument *it = first; it < end; it++) {
        const size_t index = (size_t)(it - first);
        if (it->position != position || it->owner)
            continue;
        if (entry->is_vector[index]) {
            text_add(&call->before, "        PbVector<%s> vector%zu;\n", parameter_type(entry, position),
                     index);
            fill_vector(call, entry, binding, index);
        }
        const char *value =
            entry->is_vector[index] ? vector_name(entry, index) : value_of(call, entry, binding, index);
        if (entry->is_indirect[index] || binding->arguments[index].holds_answer) {
            text_add(&call->before, "        PbHeld<%s> held%zu{%s};\n", parameter_type(entry, position),
                     index, value);
            value = arena_format(entry->unit->arena, "held%zu.argument()", index);
        }
        if (binding->arguments[index].holds_answer)
            text_add(&call->after, "        %s;\n",
                     store_answer(entry, binding, answer_held_by(entry, binding, index)));
        text_add(&call->arguments, "%s", value);
        return;
    }
    text_add(&call->before, "        PbStruct<%s> struct%d;\n", parameter_type(entry, position), position);
    for (const Argument *it = first; it < end; it++) {
        const size_t index = (size_t)(it - first);
        if (it->position == position && entry->is_vector[index]) {
            fill_vector(call, entry, binding, index);
        } else if (it->position == position) {
            const char *value = value_of(call, entry, binding, index);
            text_add(&call->before, "        pb_set(struct%d.blank.value.%s, %s%s);\n", position, it->member,
                     value, it->type.pointers > 0 ? ".address" : "");
        }
    }
    text_add(&call->arguments, "struct%d.argument(%d)", position, entry->kernel != NULL);
}

void text_add_entry_call(Text *text, const Entry *entry, const Binding *binding, CallNeeds needs) {
    Arena *arena = entry->unit->arena;
    const PbWorkload *workload = entry->sweep->workload;
    CallText call = {0};
    if (binding->symbol_buffer != NONE)
        text_add(&call.before, "        if (!pb_fill_symbol(launch, ::%s, %d))\n            return;\n",
                 entry_symbol(entry)->names[0]->text, binding->symbol_buffer);
    for (int position = 0; position < entry->position_count; position++) {
        text_add(&call.arguments, "%s", position > 0 ? ", " : "");
        add_argument(&call, entry, binding, position);
    }
    const char *whole =
        arena_format(arena, "%s%s(%s)", callee_of(entry), launch_text(entry, binding, needs.shared_bytes),
                     arena_take(arena, &call.arguments));
    if (entry->is_step)
        whole = arena_format(arena, "for (PbSteps steps(launch, %d, %d); steps.next();) %s",
                             binding->launch.way, binding_output(entry, binding) != NULL, whole);
    if (binding->returns_output)
        whole = store_answer(entry, binding, whole);
    text_add(text, "return pb_call_entry(launch, why, %d, %d, [&] {\n%s        %s;\n%s    });\n",
             needs.keeps_memory, pb_forms_of(workload)->iterates, arena_take(arena, &call.before), whole,
             arena_take(arena, &call.after));
}
