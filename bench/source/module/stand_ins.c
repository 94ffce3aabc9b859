/* Declares common names that a copy uses, and that would have come from a header that it lacks. */
#include "bench/source/module/copy.h"

#include <ctype.h>

/* Names such as `uchar` come from OpenCV, stb or NVIDIA's samples, and the timers from well-known courses. */
static void add_common_names(Text *text, const Copy *copy) {
    static const struct {
        const char *name, *declaration;
    } common[] = {
        {"uchar", "typedef unsigned char uchar;"},
        {"stbi_uc", "typedef unsigned char stbi_uc;"},
        {"png_byte", "typedef unsigned char png_byte;"},
        {"BYTE", "typedef unsigned char BYTE;"},
        {"uint", "typedef unsigned uint;"},
        {"u8", "typedef uint8_t u8;"},
        {"u32", "typedef uint32_t u32;"},
        {"i32", "typedef int32_t i32;"},
        {"u64", "typedef uint64_t u64;"},
        {"i64", "typedef int64_t i64;"},
        {"f32", "typedef float f32;"},
        {"CEIL_DIV", "#define CEIL_DIV(a, b) (((a) + (b) - 1) / (b))"},
        {"MIN", "#define MIN(a, b) ((a) < (b) ? (a) : (b))"},
        {"MAX", "#define MAX(a, b) ((a) > (b) ? (a) : (b))"},
        {"cpuSecond", "#define cpuSecond() 1.0"},
        {"fmt",
         "namespace fmt { template <class... T> void print(const T &...) {} template <class... T> void println(const T &...) {} }"},
        {"GpuTimer", "struct GpuTimer { void Start() {} void Stop() {} float Elapsed() { return 1; } };"},
    };
    for (int i = 0; i < PB_COUNT(common); i++) {
        const Token *word = copy_find(copy, common[i].name);
        if (word && !unit_declares(copy->unit, word->text) &&
            (common[i].declaration[0] != '#' || is(word + 1, "(")))
            text_add(text, "%s\n", common[i].declaration);
    }
}

static bool has_part(const Unit *unit, const Token *name, const char *parts) {
    char *lower = arena_format(unit->arena, "%s", name->text);
    for (char *c = lower; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    for (const Token *part = tokens_from_text(unit->arena, parts, "").items; part->kind != TOKEN_END; part++)
        if (strstr(lower, part->text))
            return true;
    return false;
}

/* Returns the rest of a macro for a statement that checks for errors, as `CHECK(cudaFree(p))` and
 * `CHECK_LAST_ERROR()` do, or NULL for any other call. */
static const char *error_check_for(const Unit *unit, const Token *name) {
    const Token *argument = name + 2;
    if (text_starts_with(argument->text, "cuda") && is(argument + 1, "(") &&
        is_any(skip_group(argument + 1), ") ,") &&
        has_part(unit, name, "check chk err safe call try handle cuda gpu") &&
        !is(argument, "cudaGetErrorString"))
        return "(call, ...) ((call) == cudaSuccess ? (void)0 : exit(1))";
    const bool takes_no_value =
        is(argument, ")") || (argument->kind == TOKEN_STRING && is(argument + 1, ")"));
    return takes_no_value && has_part(unit, name, "check err") && has_part(unit, name, "cuda last kernel") &&
                   !is_any(name, "cudaGetLastError cudaPeekAtLastError")
               ? "(...) (cudaGetLastError() == cudaSuccess ? (void)0 : exit(1))"
               : NULL;
}

/* Some such macros end in a brace or a semicolon, and are then used without one. */
static bool always_has_semicolon(const Unit *unit, const Token *name) {
    for (const Token *token = name; token < unit->tokens.items + unit->tokens.count; token++)
        if (is(token, name->text) && !is(skip_group(token + 1), ";"))
            return false;
    return true;
}

static void add_error_checks(Text *text, const Copy *copy) {
    const Unit *unit = copy->unit;
    const char **defined = NULL;
    size_t count = 0;
    for (size_t i = 1; i < unit->tokens.count; i++) {
        const Token *name = &unit->tokens.items[i];
        if (!copy->is_kept[i] || name->kind != TOKEN_WORD || !is(name + 1, "(") ||
            !is_any(name - 1, "; { } ) else"))
            continue;
        const char *macro = error_check_for(unit, name);
        if (!macro || names_contain(defined, count, name->text) || unit_declares(unit, name->text))
            continue;
        *PUSH(unit->arena, defined, count) = name->text;
        text_add(text, "#include <stdlib.h>\n#define %s%s%s\n", name->text, macro,
                 always_has_semicolon(unit, name) ? "" : ";");
    }
}

void text_add_stand_ins(Text *text, const Copy *copy) {
    text_add_removed_names(text, copy);
    const bool lacks_headers = copy->unit->reading.stand_ins && unit_lacks_headers(copy->unit);
    if (!copy->is_whole || copy->unit->reading.stand_ins)
        add_common_names(text, copy);
    if (lacks_headers)
        add_error_checks(text, copy);
}
