/* Writes the source of a module that gives an entry function the same contract as the built-in kernels. */
#include "bench/source/host/calls.h"
#include "bench/source/host/entry.h"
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
        text_add_entry_call(text, entry, &bindings[i], needs);
    }
    text_add(text, "    return false;\n}\n\nPB_KERNEL_FOR_SOME_SIZES(" ADAPTER_SYMBOL
                   ", pb_plan, pb_enqueue, pb_admit);\n");
}

EntryCode entry_code(const Entry *entry, const Binding *only) {
    Unit *unit = entry->unit;
    Copy copy = copy_select_host(unit, entry->function);
    const bool is_queued = unit->reading.arch > 0 && !copy_find(&copy, orders_its_own_work) &&
                           !memchr(entry->is_managed, true, sizeof entry->is_managed);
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
        code.waits |= entry->is_on_host[i] || entry->uploads_struct || entry->is_step ||
                      entry->bindings->arguments[i].holds_lengths;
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
