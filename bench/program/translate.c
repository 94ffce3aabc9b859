#include "bench/program/translate.h"

#include "bench/program/host_uses.h"

enum { DEEPEST_SCOPE = 256 };

typedef struct Scope {
    bool is_function;         /* the scope is a function or a class, not a namespace */
    const char *shared_bytes; /* the size of the __shared__ variables in scope, as code: "0 + sizeof(tile)" */
} Scope;

static Span only(const Token *token) {
    return (Span){token, token + 1};
}

static bool is_name(const Token *token) {
    return token->kind == TOKEN_WORD && !is_any(token, "if else do for while switch return");
}

/* The start of what is launched: `kernel`, `space::kernel<float, 4>`, `table[i]` or `(*pointer)`. */
static const Token *find_kernel(const Preprocessed *source, const Token *opening) {
    const Token *start = opening;
    for (;;) {
        const Token *last = start - 1;
        if (is_any(last, "> ) ]")) {
            const Token *bracket = preprocessed_opening(source, last);
            if (!bracket || is_any(bracket - 1, "if for while switch constexpr"))
                break;
            start = bracket;
        } else if ((is_name(last) && start->kind != TOKEN_WORD) ||
                   (start < opening &&
                    (is_any(last, ":: . ->") || (is(last, "template") && is(last - 1, "::"))))) {
            start = last;
        } else {
            break;
        }
    }
    return start;
}

static const Token *find_launch_closing(const Token *token) {
    for (; token->kind != TOKEN_END && !is_any(token, "; ) ] }"); token = skip_group(token))
        if (is(token, ">") && is(token + 1, ">") && is(token + 2, ">") && is(token + 3, "("))
            return token;
    return NULL;
}

static char *quoted(Arena *arena, const char *text) {
    Text literal = {0};
    text_add(&literal, "\"");
    for (; *text; text++)
        text_add(&literal, "%s%c", *text == '"' || *text == '\\' ? "\\" : "", *text == '\n' ? ' ' : *text);
    text_add(&literal, "\"");
    return arena_take(arena, &literal);
}

/* Rewrites `kernel<<<...>>>` as a call to pb_launcher: see bench/device/cpu/language/launch.h. */
static void translate_launch(Preprocessed *source, Span opening) {
    const Token *start = find_kernel(source, opening.begin), *closing = find_launch_closing(opening.end);
    if (start == opening.begin || !closing)
        return;
    Arena *arena = &source->arena;
    const char *kernel = span_text(arena, (Span){start, opening.begin});
    preprocessed_insert(
        source, start,
        arena_format(arena,
                     "pb_launcher(%s, [&](auto pb_probe) -> decltype(pb_probe(%s)) { return pb_probe(%s); }, "
                     "[&](auto &...pb_arguments) __attribute__((no_sanitize_thread)) { ",
                     quoted(arena, kernel), kernel, kernel));
    preprocessed_replace(source, opening, "(pb_arguments...); }, PbConfiguration(");
    preprocessed_replace(source, (Span){closing, closing + 3}, "))");
    /* NULL is an integer to a template, and would no longer convert to a pointer. */
    for (const Token *argument = closing + 4; argument->kind != TOKEN_END && !is_any(argument, ") ] }");
         argument = skip_group(argument))
        if (is(argument, "__null") && is_any(argument - 1, "( ,") && is_any(argument + 1, ", )"))
            preprocessed_replace(source, only(argument), "nullptr");
}

/* `cudaLaunchKernel((void *)kernel, ...)` has lost the kernel's parameters, so the cast is taken away. The
 * call is left as it is if the address comes from a variable. */
static void translate_launch_by_address(Preprocessed *source, const Token *call) {
    if (!is(call + 1, "("))
        return;
    Span kernel = {call + 2, skip_until(call + 2, ",")};
    if (is(kernel.begin, "(") && is(skip_group(kernel.begin) - 2, "*"))
        kernel.begin = skip_group(kernel.begin);
    else if (is(kernel.begin, "reinterpret_cast") && skip_angles(kernel.begin + 1))
        kernel.begin = skip_angles(kernel.begin + 1);
    const Token *name = kernel.begin;
    while (is_any(name, "( &"))
        name++;
    preprocessed_replace(
        source, (Span){call, kernel.begin},
        arena_format(&source->arena, "pb_launch_by_address(%s, ", quoted(&source->arena, name->text)));
}

static const Token *skip_attribute(const Token *token) {
    if (is(token, "[") && is(token + 1, "["))
        return skip_group(token);
    return is_any(token, "__attribute__ alignas") && is(token + 1, "(") ? skip_group(token + 1) : token;
}

/* `extern __shared__ float tile[];` becomes a pointer: see bench/device/cpu/language/cuda.h. */
static void translate_dynamic_shared(Preprocessed *source, Span declaration, bool is_in_function) {
    for (const Token *token = declaration.begin; token < declaration.end; token++) {
        preprocessed_replace(source, (Span){token, skip_attribute(token)}, "");
        if (is_any(token, "extern __shared__ thread_local"))
            preprocessed_replace(source, only(token),
                                 is(token, "extern") && !is_in_function
                                     ? "extern __thread __attribute__((tls_model(\"initial-exec\")))"
                                     : "");
        if (token->kind != TOKEN_WORD || !is(token + 1, "[") || !is(token + 2, "]"))
            continue;
        preprocessed_replace(source, (Span){token, token + 3},
                             arena_format(&source->arena, "(*const %s)", token->text));
        preprocessed_insert(source, skip_until(token, ", ;"),
                            is_in_function ? " = PbDynamicShared()" : " __asm__(\"pb_dynamic_shared_base\")");
    }
}

/* nvcc refuses a kernel with more than 48 KiB of static shared memory. */
static void limit_static_shared(Preprocessed *source, Span declaration, Scope *scope) {
    const Token *name = NULL;
    for (const Token *token = declaration.begin; token <= declaration.end;) {
        const Token *angles = is(token, "<") ? skip_angles(token) : NULL;
        if (is_any(token, ", ;") && name)
            scope->shared_bytes =
                arena_format(&source->arena, "%s + sizeof(%s)", scope->shared_bytes, name->text);
        if (is(token, "(") || token->kind == TOKEN_END) /* a pointer to an array, which takes little */
            return;
        name = token->kind == TOKEN_WORD && skip_attribute(token) == token ? token : name;
        token = angles ? angles : skip_attribute(token) > token ? skip_attribute(token) : skip_group(token);
    }
    preprocessed_replace(
        source, only(declaration.end),
        arena_format(
            &source->arena,
            "; static_assert(%s <= 49152, \"a kernel can have 48 KiB of __shared__ arrays: make them smaller, or use extern __shared__\"); pb_check_static_shared(%s);",
            scope->shared_bytes, scope->shared_bytes));
}

static void translate_shared(Preprocessed *source, const Token *qualifier, Scope *scope) {
    const Span declaration = {preprocessed_statement(source, qualifier), skip_until(qualifier, ";")};
    const Token *external = span_find(declaration, "extern"), *bracket = span_find(declaration, "[");
    if (external && bracket && is(bracket + 1, "]") && is(declaration.end, ";")) {
        translate_dynamic_shared(source, declaration, scope->is_function);
    } else if (is(qualifier, "__shared__")) {
        preprocessed_replace(source, only(qualifier), "thread_local");
        if (external && scope->is_function)
            preprocessed_replace(source, only(external), "");
        if (scope->is_function && is(declaration.end, ";"))
            limit_static_shared(source, declaration, scope);
    }
}

static void translate_launch_bounds(Preprocessed *source, const Token *qualifier) {
    const Token *end = skip_group(qualifier + 1), *body = skip_until(end, "{ ;");
    const char *threads = span_text(&source->arena, (Span){qualifier + 2, skip_until(qualifier + 2, ",")});
    const Token *comma = skip_until(qualifier + 2, ",");
    /* With a '<' before it, the comma may be a template's: __launch_bounds__(Threads<M, N>). */
    const bool is_plain = !is(comma, ",") || !span_find((Span){qualifier + 2, comma}, "<");
    preprocessed_replace(source, (Span){qualifier, end}, "");
    if (is(body, "{") && is_plain)
        preprocessed_replace(source, only(body),
                             arena_format(&source->arena, "{ pb_check_launch_bounds(%s);", threads));
}

/* Names memory for later messages: cudaMalloc((void **)&d_a, n) gives the name d_a, and
 * cudaMemcpyToSymbol(filter, ...) gives the name filter. */
static void name_memory(Preprocessed *source, const Token *call) {
    const Span argument = {call + (is(call + 1, "(") ? 2 : 1), skip_until(call + 2, ",")};
    const Token *ampersand = span_find(argument, "&");
    const bool is_symbol = is(call, "cudaMemcpyToSymbol") || is(call, "cudaMemcpyToSymbolAsync");
    if (!is(call + 1, "(") || !is(argument.end, ",") ||
        !(is_symbol ? argument.end == argument.begin + 1 : ampersand != NULL))
        return;
    const Token *start = is_symbol ? argument.begin : ampersand + 1;
    const char *name = span_text(&source->arena, (Span){start, skip_until(start, ",")});
    preprocessed_insert(source, argument.begin,
                        arena_format(&source->arena, "pb_named(%s, ", quoted(&source->arena, name)));
    preprocessed_insert(source, argument.end, ")");
}

/* nvcc refuses more than 64 KiB of constant memory. */
static void translate_constant(Preprocessed *source, const Token *qualifier) {
    const Span head = {preprocessed_statement(source, qualifier), skip_until(qualifier, "[ = ; (")};
    preprocessed_replace(source, only(qualifier), "");
    const Token *end = skip_until(qualifier, ";");
    if (is(head.end, "[") && head.end[-1].kind == TOKEN_WORD && is(end, ";") &&
        !span_find(head, "extern template"))
        preprocessed_replace(
            source, only(end),
            arena_format(
                &source->arena,
                "; static_assert(sizeof(%s) <= 65536, \"a program can have 64 KiB of __constant__ arrays: make this one smaller, or __device__\");",
                head.end[-1].text));
}

static bool has_lambda_or_class(Span body) {
    for (const Token *token = body.begin; token < body.end; token++)
        if ((is(token, "[") && is_any(token - 1, "( , = { ; return")) ||
            (is_any(token, "struct class") && is(token + 2, "{")))
            return true;
    return false;
}

/* Adds the missing result to `int fill(float *a) { ... }`, which nvcc accepts with no `return` or a bare
 * one. */
static void supply_result(Preprocessed *source, const Token *brace) {
    const Token *parameters = is(brace - 1, ")") ? preprocessed_opening(source, brace - 1) : NULL;
    if (!parameters || parameters - 2 < source->first || parameters[-1].kind != TOKEN_WORD)
        return;
    const Span head = {preprocessed_statement(source, parameters), parameters},
               body = {brace, skip_group(brace) - 1};
    if (!is_any(parameters - 2, "int unsigned long char bool float double size_t cudaError_t *") ||
        !is(body.end, "}") || span_find(head, "constexpr operator auto ="))
        return;
    const char *statement = is(parameters - 1, "main") ? "return 0" : "return PbNoResult()";
    preprocessed_replace(source, only(body.end), arena_format(&source->arena, "%s; }", statement));
    for (const Token *token = has_lambda_or_class(body) ? body.end : body.begin; token < body.end; token++)
        if (is(token, "return") && is(token + 1, ";"))
            preprocessed_replace(source, only(token), statement);
}

static void translate_word(Preprocessed *source, const Token *token, Scope *scope) {
    if (is_any(token, "__global__ __device__ __host__"))
        preprocessed_replace(source, only(token), "");
    else if (is(token, "__constant__"))
        translate_constant(source, token);
    else if (is_any(token, "cudaFree cudaFreeHost") && !is(token + 1, "("))
        preprocessed_replace(source, only(token), arena_format(&source->arena, "pb_plain_%s", token->text));
    else if (is(token, "cudaLaunchKernel"))
        translate_launch_by_address(source, token);
    else if (is(token, "__managed__"))
        preprocessed_replace(source, only(token), "__attribute__((section(\"pb_managed\")))");
    else if (is_any(token, "__shared__ thread_local"))
        translate_shared(source, token, scope);
    else if (is(token, "__launch_bounds__") && is(token + 1, "("))
        translate_launch_bounds(source, token);
    else if (
        is_any(
            token,
            "cudaMalloc cudaMallocManaged cudaMallocPitch cudaMallocHost cudaHostAlloc cudaMallocAsync cudaMemcpyToSymbol cudaMemcpyToSymbolAsync"))
        name_memory(source, token);
    else if (is(token, "main") && is(token + 1, "(") && !scope->is_function)
        preprocessed_insert(source, token, "__attribute__((visibility(\"default\"))) ");
}

static bool opens_namespace(const Preprocessed *source, const Token *brace) {
    return brace[-1].kind == TOKEN_STRING ||
           span_find((Span){preprocessed_statement(source, brace), brace}, "namespace");
}

char *program_translate(const char *preprocessed) {
    Preprocessed source;
    preprocessed_open(&source, preprocessed);
    Scope scopes[DEEPEST_SCOPE] = {{false, "0"}};
    Tokens device_variables = {0};
    int depth = 0;
    for (const Token *token = source.first; token < source.end; token++) {
        if (!preprocessed_is_own(&source, token))
            continue;
        Scope *scope = &scopes[depth < DEEPEST_SCOPE ? depth : DEEPEST_SCOPE - 1];
        const Token *configuration = skip_launch_opening(token);
        if (configuration) {
            translate_launch(&source, (Span){token, configuration});
            token = configuration - 1;
        } else if (token->kind == TOKEN_WORD) {
            if (!scope->is_function && is_any(token, "__device__ __constant__"))
                note_device_variable(&source, &device_variables, token);
            translate_word(&source, token, scope);
        } else if (is(token, "{") && ++depth < DEEPEST_SCOPE) {
            if (!scope->is_function) {
                supply_result(&source, token);
                mark_host_uses(&source, device_variables, token);
            }
            scopes[depth] =
                (Scope){scope->is_function || !opens_namespace(&source, token), scope->shared_bytes};
        } else if (is(token, "}") && depth > 0) {
            depth--;
        }
    }
    char *translated = preprocessed_text(&source);
    preprocessed_close(&source);
    return translated;
}
