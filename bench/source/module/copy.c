#include "bench/source/module/copy.h"
#include "bench/program/lacking.h"

#include "bench/source/module/adapter.h"

/* A library's headers are included only if the code uses one of its words, since some take seconds to
 * compile. */
static const struct {
    const char *words, *headers;
    bool needs_gpu;
} libraries[] = {
    {"half __half half2 __half2 __float2half __half2float", "cuda_fp16.h", false},
    {"__nv_bfloat16 nv_bfloat16 __nv_bfloat162 __float2bfloat16 __bfloat162float", "cuda_bf16.h", false},
    {"cooperative_groups", "cooperative_groups.h cooperative_groups/reduce.h", false},
    {"__pipeline_memcpy_async __pipeline_commit", "cuda_pipeline.h", false},
    {"CUDART_INF_F CUDART_PI_F CUDART_NAN_F", "math_constants.h", false},
    {"std", "algorithm array cmath cstddef cstdint cstdio limits type_traits", false},
    {"nvcuda wmma", "mma.h", true},
    {"cub", "cub/cub.cuh", true},
    {"thrust cute cutlass CUtensorMap memcpy_async", "", true},
    {"tex1Dfetch tex2D tex3D surf2Dwrite", "", true},
};

static bool uses_library(const Copy *copy, int library) {
    const Token *word = copy_find(copy, libraries[library].words);
    for (size_t i = 0; copy->inferred && i < copy->inferred->template_count; i++)
        if (copy->inferred->template_arguments[i].type &&
            word_in(copy->inferred->template_arguments[i].type, libraries[library].words))
            return true;
    return word && !unit_declares(copy->unit, word->text);
}

/* Whether the code uses more of libcu++ than the CPU device's headers have. */
static bool needs_libcudacxx(const Copy *copy) {
    const Tokens *tokens = &copy->unit->tokens;
    const bool has_atomics = copy_find(copy, "atomic_ref") != NULL;
    for (size_t i = 0; i < tokens->count; i++) {
        const Token *token = &tokens->items[i];
        if (copy->is_kept[i] && is(token, "cuda") &&
            !(is(token + 1, "::") &&
              is_any(
                  token + 2,
                  "ceil_div atomic_ref thread_scope_system thread_scope_device thread_scope_block memory_order_relaxed memory_order_seq_cst")))
            return true;
    }
    return has_atomics &&
           copy_find(
               copy,
               "load store exchange compare_exchange_weak compare_exchange_strong fetch_sub fetch_and fetch_or fetch_xor fetch_min fetch_max wait");
}

bool copy_needs_gpu(const Copy *copy) {
    if (copy_find(copy, "cuda") && !unit_declares(copy->unit, "cuda") && needs_libcudacxx(copy))
        return true;
    for (int i = 0; i < PB_COUNT(libraries); i++)
        if (libraries[i].needs_gpu && uses_library(copy, i))
            return true;
    return copy_find(copy, "asm __asm__ __asm") != NULL;
}

static void add_if_it_exists(Text *text, const char *header) {
    text_add(text, "#if __has_include(<%s>)\n#include <%s>\n#endif\n", header, header);
}

/* Includes the standard C and C++ headers that the file includes, for host code. The C++ headers are slow to
 * compile, so they are added only if the code uses them. */
static void add_standard_headers(Text *text, const Copy *copy) {
    const bool needs_cpp = copy_find(copy, "std " STANDARD_NAMES) != NULL;
    text_add(text, "#include <cuda_runtime.h>\n" USUAL_HEADERS);
    for (size_t i = 0; i < copy->unit->header_count; i++) {
        const char *name = copy->unit->headers[i];
        if (strpbrk(name, "./") ? word_in(name, "time.h sys/time.h unistd.h ctype.h stdbool.h inttypes.h") ||
                                      (needs_cpp && text_equal(name, "bits/stdc++.h"))
                                : needs_cpp)
            text_add(text, "#include <%s>\n", name);
        else if (text_starts_with(name, "sys/"))
            add_if_it_exists(text, name);
    }
}

/* A header that is missing, such as stdafx.h, may have done no more than include the usual ones. So may that
 * of a library which the code never calls. */
static void add_headers_that_exist(Text *text, const Copy *copy) {
    const Unit *unit = copy->unit;
    bool lacks_some = unit->missing_count > 0;
    for (size_t i = 0; i < unit->header_count; i++)
        if (unit_never_uses_library(unit, unit->headers[i]))
            lacks_some = true;
        else
            add_if_it_exists(text, unit->headers[i]);
    if (lacks_some)
        text_add(text, USUAL_HEADERS "#include <stdlib.h>\n#include <string.h>\n#include <time.h>\n%s%s",
                 copy_find(copy, "cout cerr vector") ? "#include <iostream>\n#include <vector>\n" : "",
                 copy_find(copy, "std") && copy_find(copy, "sort generate fill iota accumulate")
                     ? "#include <algorithm>\n#include <numeric>\n"
                     : "");
}

static void add_headers(Text *text, const Copy *copy) {
    const Unit *unit = copy->unit;
    if (copy->is_whole && unit->reading.stand_ins)
        add_headers_that_exist(text, copy);
    for (size_t i = 0; i < unit->header_count && copy->is_whole && !unit->reading.stand_ins; i++)
        text_add(text, "#include <%s>\n", unit->headers[i]);
    if (copy->is_whole)
        return;
    if (!copy->inferred)
        add_standard_headers(text, copy);
    for (int i = 0; i < PB_COUNT(libraries); i++)
        for (const char *name = libraries[i].headers; *name && uses_library(copy, i);
             name += strspn(name, " ")) {
            const int length = (int)strcspn(name, " ");
            text_add(text, "#include <%.*s>\n", length, name);
            name += length;
        }
    if (unit->reading.arch == 0 && copy_find(copy, "cuda") && !unit_declares(unit, "cuda"))
        text_add(text, "#include <cuda/atomic>\n#include <cuda/cmath>\n");
    for (size_t i = 0; i < unit->header_count && unit->reading.arch > 0; i++) {
        const char *name = unit->headers[i], *folder = arena_copy(unit->arena, name, strcspn(name, "/."));
        if (word_in(folder, "cuda thrust cute cutlass cooperative_groups") &&
            copy_find(copy, text_equal(name, "cuda.h") ? "CUtensorMap" : folder))
            text_add(text, "#include <%s>\n", name);
    }
}

void text_add_c_string(Text *text, const char *words) {
    text_add(text, "\"");
    for (const unsigned char *c = (const unsigned char *)words; *c; c++)
        text_add(text, *c == '"' || *c == '\\' ? "\\%c" : *c < ' ' ? "\\%03o" : "%c", *c);
    text_add(text, "\"");
}

void text_add_copy(Text *text, const Copy *copy) {
    text_add(text, "#line 1 \"" ADDED_LINES "\"\n");
    add_headers(text, copy);
    if (names_contain(copy->unit->macro_names, copy->unit->macro_name_count, "NDEBUG"))
        text_add(text, "#undef assert\n#define assert(condition) ((void)0)\n");
    text_add_stand_ins(text, copy);
    const Tokens *tokens = &copy->unit->tokens;
    const Token *last = NULL;
    size_t line_start = 0;
    for (size_t i = 0; i < tokens->count; i++) {
        const Token *token = &tokens->items[i];
        if (!copy->is_kept[i])
            continue;
        const bool has_pragma =
            token->pragma && (is_any(token, "for while do") || text_starts_with(token->pragma, "pack"));
        if (has_pragma)
            text_add(text, "\n#pragma %s", token->pragma);
        if (has_pragma || !last || last->file != token->file || last->line != token->line) {
            text_add_line_mark(text, token);
            line_start = text->length;
        }
        const int gap = token->column - 1 - (int)(text->length - line_start);
        const bool is_apart = token->spaced || token - 1 != last || copy->replacement[i];
        text_add(text, "%*s%s",
                 !is_apart ? 0
                 : gap > 0 ? gap
                           : text->length > line_start,
                 "", copy->replacement[i] ? copy->replacement[i] : token->text);
        last = token;
    }
    text_add(text, "\n");
}

const char *copy_to_compile(const Copy *copy) {
    if (!unit_is_self_contained(copy->unit) || copy_needs_gpu(copy))
        return NULL;
    Text text = {0};
    text_add(&text, "#include \"" ADAPTER_HEADER "\"\n");
    text_add_copy(&text, copy);
    return arena_take(copy->unit->arena, &text);
}
