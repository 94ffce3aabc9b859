/* Writes the source of a module that gives an entry function the same contract as the built-in kernels. */
#include "bench/source/describe.h"
#include "bench/source/host/calls.h"
#include "bench/source/host/entry.h"
#include "bench/source/infer/probe.h"
#include "bench/source/module/adapter.h"
#include "bench/source/module/copy.h"

#include <inttypes.h>
#include <stdlib.h>

enum { SPARE_SHARED_BYTES = 32 << 10 };

/* A function that uses any of these names depends on its own waits and streams, so its CUDA calls are not
 * replaced. */
static const char orders_its_own_work[] =
    "cudaMallocManaged __managed__ cudaMallocHost cudaHostAlloc cudaHostRegister cudaMemcpyAsync cudaStreamCreate "
    "cudaStreamCreateWithFlags cudaEventRecord thrust cub cublasCreate";

static void replace_token(Copy *copy, const Token *token, const char *text) {
    copy->replacement[token - copy->unit->tokens.items] = text;
}

/* Whether a message is printed earlier in the token's block. A function declines a size with code such as `{
 * printf("n is too large"); return; }`. */
static bool follows_complaint(const Token *first, const Token *token) {
    for (token--; token > first && !is_any(token, "{ }"); token--)
        if (is_any(token, "printf fprintf puts fputs cerr cout"))
            return true;
    return false;
}

/* Adds the harness's stream to a launch that names none. `open` is the first token of the <<<. */
static void put_on_stream(Copy *copy, const Token *open) {
    int count = 1;
    const Token *token = open + 2;
    for (; token->kind != TOKEN_END && !(is(token, ">") && is(token + 1, ">") && is(token + 2, ">"));
         token = skip_group(token))
        count += is(token, ",");
    if (count < 4 && token->kind != TOKEN_END) {
        replace_token(copy, token, count == 3 ? ", pb_launch_stream()>>>" : ", 0, pb_launch_stream()>>>");
        replace_token(copy, token + 1, "");
        replace_token(copy, token + 2, "");
    }
}

static void adapt_host_function(Copy *copy, const Declaration *function, bool is_entry, bool is_queued) {
    const bool is_for_gpu = copy->unit->reading.arch > 0;
    /* Printing and returning declines a size only before the last launch. After it, that is more likely the
     * function's own test of its result. */
    const Token *last_launch = function->body.end - 1;
    for (const Token *token = function->body.begin; token < function->body.end; token++)
        last_launch = is(token, "<<") && is(token + 1, "<") ? token : last_launch;
    for (const Token *token = function->body.begin; token < function->body.end; token++) {
        const bool is_launch = is(token, "<<") && is(token + 1, "<");
        if (is(token, "return") && is_entry && is(token - 1, ";") &&
            follows_complaint(function->body.begin, token) && is(skip_until(token, ";") + 1, "}") &&
            skip_until(token, ";") + 1 < last_launch)
            replace_token(copy, token, "pb_has_complained = true; return");
        if (is_launch && is_queued)
            put_on_stream(copy, token);
        const bool is_replaced =
            (is_for_gpu && is_any(token, "exit abort assert")) ||
            (is_queued &&
             is_any(token,
                    "cudaMalloc cudaFree cudaDeviceSynchronize cudaMemset cudaMemcpy cudaMemcpyToSymbol"));
        if (!is_replaced || !is(token + 1, "(") || is_any(token - 1, ". ->"))
            continue;
        replace_token(copy, token, arena_format(copy->unit->arena, "pb_%s", token->text));
        if (is(token - 1, "::") && is(token - 2, "std"))
            replace_token(copy, token - 2, "");
    }
}

/* A static or global pointer may hold scratch memory from one call to the next. */
static bool keeps_memory(const Copy *copy) {
    const Declarations *all = &copy->unit->declarations;
    for (const Declaration *it = all->items; it < all->items + all->count; it++)
        if (copy_keeps(copy, it) && !it->is_device &&
            (it->kind == DECLARES_VARIABLE ? span_find(it->head, "*") != NULL
                                           : !it->is_kernel && span_find(it->body, "static")))
            return true;
    return false;
}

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

/* What every call in one module has in common. */
typedef struct CallNeeds {
    bool keeps_memory; /* as in EntryCode */
    int shared_bytes;  /* the dynamic shared memory of a bare kernel */
} CallNeeds;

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

static const char *grid_of(const Entry *entry, const Binding *binding);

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

/* An `extern __shared__` array may be declared outside the kernel: in the file, in a function or in a struct.
 */
static bool has_dynamic_shared_memory(const Entry *entry, const Copy *copy) {
    for (size_t i = 0; i + 1 < entry->unit->tokens.count; i++) {
        const Token *token = &entry->unit->tokens.items[i];
        if (copy->is_kept[i] && is(token, "extern") &&
            span_find((Span){token, skip_until(token, "; ( {")}, "__shared__"))
            return true;
    }
    return span_find(entry->function->body, "extern") != NULL;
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
            text_add(
                &call->after, "        %s;\n",
                store_answer(entry, binding, arena_format(entry->unit->arena, "held%zu.pointer", index)));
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

static void add_call(Text *text, const Entry *entry, const Binding *binding, CallNeeds needs) {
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

/* Declares the sizes, counts and parameters as local variables, for the bindings' formulas to use. */
static void add_names(Text *text, const PbWorkload *workload) {
    for (int i = 0; i < workload->size_count; i++)
        text_add(text, "    const int64_t %s = launch->problem->size[%d];\n", workload->size_keys[i], i);
    for (int i = 0; i < PB_MAX_COUNTS && workload->count_keys[i]; i++)
        text_add(text, "    const int64_t %s = launch->problem->count[%d];\n", workload->count_keys[i], i);
    for (int i = 0; i < workload->param_count; i++)
        if (workload->params[i].kind != PB_WORD)
            text_add(text, "    const %s %s = launch->problem->param[%d].number;\n",
                     workload->params[i].kind == PB_REAL ? "double" : "int64_t", workload->params[i].name, i);
}

static void add_adapter(Text *text, const Entry *entry, const Binding *bindings, size_t count,
                        CallNeeds needs) {
    const PbWorkload *workload = entry->sweep->workload;
    text_add(
        text,
        "#line 1 \"" ADAPTER_FILE "\"\n"
        "extern \"C\" { [[gnu::visibility(\"default\")]] int " BINDING_SYMBOL "; }\n"
        "static void pb_admit(PbProblem *problem, PbDim3) {\n    static const PbSizeRule rules[][PB_MAX_SIZES] = {\n");
    for (const Binding *it = bindings; it < bindings + count; it++)
        for (int i = 0; i < workload->size_count; i++)
            text_add(text, "%s{%d, %" PRId64 ", %" PRId64 ", %" PRId64 "},%s", i == 0 ? "        {" : " ",
                     it->rules[i].same_as, it->rules[i].multiple_of, it->rules[i].most, it->rules[i].pinned,
                     i + 1 == workload->size_count ? "},\n" : "");
    text_add(text, "    };\n    pb_apply_size_rules(rules[" BINDING_SYMBOL "], %d, problem->size);\n}\n\n",
             workload->size_count);
    text_add(
        text,
        "static bool pb_plan(const PbProblem *problem, PbDim3 block, const PbTarget *, PbGeometry *geometry, PbMessage *why) {\n"
        "    PbProblem admitted = *problem;\n    pb_admit(&admitted, block);\n"
        "    geometry->tile[0] = %" PRId64 ";\n"
        "    return __builtin_memcmp(admitted.size, problem->size, sizeof admitted.size) == 0 ||\n"
        "           pb_refuse(why, \"its arguments cannot describe this size\");\n}\n\n"
        "static bool pb_enqueue(const PbLaunch *launch, PbMessage *why) {\n",
        bindings->launch.tile[0]);
    add_names(text, workload);
    for (size_t i = 0; i < count; i++) {
        text_add(text, "    if (" BINDING_SYMBOL " == %zu) ", i);
        add_call(text, entry, &bindings[i], needs);
    }
    text_add(text, "    return false;\n}\n\nPB_KERNEL_FOR_SOME_SIZES(" ADAPTER_SYMBOL
                   ", pb_plan, pb_enqueue, pb_admit);\n");
}

EntryCode entry_code(const Entry *entry, const Binding *only) {
    Unit *unit = entry->unit;
    Copy copy = copy_select_host(unit, entry->function);
    const bool is_queued = unit->reading.arch > 0 && !copy_find(&copy, orders_its_own_work);
    if (entry->own_size.tried > 0 && entry->own_size.tried != entry->own_size.written &&
        entry->binding_count > 0 && (only ? only : entry->bindings)->rules[0].pinned == entry->own_size.tried)
        copy_redefine(&copy, entry->own_size.name, entry->own_size.tried);
    EntryCode code = {.waits =
                          !is_queued ||
                          copy_find(&copy, "cudaMemcpyDeviceToHost cudaMemcpyFromSymbol cudaMemcpyDefault")};
    code.keeps_memory = keeps_memory(&copy);
    Text alone = {0};
    text_add_copy(&alone, &copy);
    code.alone = arena_take(unit->arena, &alone);
    if (unit->reading.arch == 0 && copy_needs_gpu(&copy))
        return code;
    for (const Declaration *it = unit->declarations.items;
         it < unit->declarations.items + unit->declarations.count; it++)
        if (it->kind == DECLARES_FUNCTION && !it->is_kernel && !it->is_device && copy_keeps(&copy, it))
            adapt_host_function(&copy, it, it == entry->function, is_queued);
    for (size_t i = 0; i < entry->parameter_count; i++)
        code.waits |= entry->is_on_host[i] || entry->is_managed[i] || entry->uploads_struct ||
                      entry->is_step || entry->bindings->arguments[i].holds_lengths;
    Text text = {0};
    text_add(&text, "#include \"" ADAPTER_HEADER "\"\n#include \"bench/source/adapter/entry.cuh\"\n");
    if (entry->is_step)
        text_add(&text, "#include \"%s\"\n", pb_forms_of(entry->sweep->workload)->step_loop->header);
    text_add_copy(&text, &copy);
    add_adapter(
        &text, entry, only ? only : entry->bindings, only ? 1 : entry->binding_count,
        (CallNeeds){code.keeps_memory, has_dynamic_shared_memory(entry, &copy) ? SPARE_SHARED_BYTES : 0});
    code.source = arena_take(unit->arena, &text);
    return code;
}
