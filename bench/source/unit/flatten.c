#include "bench/source/unit/flatten.h"

#include "bench/base/file.h"
#include "bench/base/hash.h"
#include "bench/source/unit/includer.h"
#include "bench/source/unit/project.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MAX_INCLUDES = 2000, MAX_FLAT_BYTES = 32 << 20, PARENTS_SEARCHED = 3 };

/* A condition must see a macro's plain value, so the marks are turned off while one is evaluated. */
static const char marks_off[] = "#define " MARK_OPEN "(name)\n#define " MARK_CLOSE "\n";
static const char marks_on[] = "#ifdef " MARK_NAMES "\n#undef " MARK_OPEN "\n#undef " MARK_CLOSE "\n#endif\n";

typedef struct Flattener {
    Arena *arena;
    const Reading *reading;
    FlatSource *flat;
    Text text;
    int includes;
    const char **guards; /* for each open condition, the macro that its branch needs defined, or NULL */
    size_t guard_count;
    Error *error;
} Flattener;

/* A file that is being read, and the one that included it. */
typedef struct OpenFile {
    const char *path;
    const struct OpenFile *outer;
} OpenFile;

static bool add_file(Flattener *flattener, OpenFile file);

static const char *existing(Arena *arena, const char *folder, const char *name) {
    char *path = path_join(folder, name);
    char *real = realpath(path, NULL);
    const char *found = real && !folder_exists(real) ? arena_format(arena, "%s", real) : NULL;
    free(path);
    free(real);
    return found;
}

static bool is_standard_header(const char *name) {
    return !strchr(name, '.') || text_starts_with(name, "sys/") || text_starts_with(name, "bits/") ||
           word_in(
               name,
               "assert.h complex.h ctype.h errno.h fcntl.h fenv.h float.h inttypes.h limits.h locale.h math.h memory.h omp.h pthread.h setjmp.h signal.h stdarg.h stdbool.h stddef.h stdint.h stdio.h stdlib.h string.h time.h unistd.h wchar.h");
}

static bool is_cuda_header(const char *name) {
    static const char *const folders[] = {"cooperative_groups/", "crt/", "cub/", "cuda/std/", "thrust/"};
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++)
        if (text_starts_with(name, folders[i]))
            return true;
    return word_in(
        name,
        "builtin_types.h cooperative_groups.h cuComplex.h cublas_v2.h cuda.h cuda_bf16.h cuda_device_runtime_api.h cuda_fp16.h cuda_pipeline.h cuda_profiler_api.h cuda_runtime.h cuda_runtime_api.h curand.h curand_kernel.h cusparse.h device_atomic_functions.h device_functions.h device_launch_parameters.h device_types.h driver_functions.h driver_types.h math_constants.h math_functions.h mma.h sm_20_atomic_functions.h sm_60_atomic_functions.h vector_functions.h vector_types.h");
}

bool header_is_usual(const char *name) {
    return is_standard_header(name) || is_cuda_header(name);
}

/* Some repositories keep a copy of CUDA's headers for their editor's sake. It is passed over. */
static const char *own_header(Arena *arena, const char *folder, const char *name) {
    return is_cuda_header(name) && existing(arena, folder, "cuda_runtime.h") ? NULL
                                                                             : existing(arena, folder, name);
}

static const char *stand_in_path(Arena *arena, const char *name) {
    char *folder = path_of_data("bench/source/adapter/stand_ins");
    const char *found = folder ? existing(arena, folder, name) : NULL;
    free(folder);
    return found;
}

static const char *stand_in_for(const Flattener *flattener, const char *name) {
    name = text_equal(name, "Windows.h") ? "windows.h" : name;
    if (!flattener->reading->stand_ins || !word_in(name, flattener->reading->stand_ins))
        return NULL;
    flattener->flat->has_stand_ins = true;
    return stand_in_path(flattener->arena, name);
}

/* Looks for a header beside the including file, then in the -I folders, then in usual folders such as
 * include/, and last in the rest of its project. */
static const char *find_header(const Flattener *flattener, const char *from, const char *name,
                               bool is_quoted) {
    char *folder = path_folder(from);
    const char *found = is_quoted ? own_header(flattener->arena, folder, name) : NULL;
    for (size_t i = 0; !found && i < flattener->reading->include_count; i++)
        found = own_header(flattener->arena, flattener->reading->include_folders[i], name);
    /* The last of these is the parent folder itself, which is searched only for a name in quotes or one with
     * a folder, as in <common/timer.h>. */
    static const char *const usual[] = {"include", "inc", "common", "Common", "common/include", "utils", "."};
    const bool may_guess = is_quoted || !header_is_usual(name);
    for (int up = 0; may_guess && up < PARENTS_SEARCHED; up++, text_set(&folder, "%s/..", folder))
        for (size_t i = 0; !found && i < sizeof usual / sizeof *usual - !(is_quoted || strchr(name, '/'));
             i++)
            found =
                own_header(flattener->arena, arena_format(flattener->arena, "%s/%s", folder, usual[i]), name);
    free(folder);
    folder = path_folder(from); /* a build with `-I.` finds a name in angle brackets here too */
    found = found || !may_guess ? found : own_header(flattener->arena, folder, name);
    free(folder);
    if (!found && !header_is_usual(name) && !stand_in_path(flattener->arena, path_name(name))) {
        char *elsewhere = project_find_header(flattener->reading->path, name);
        found = elsewhere ? existing(flattener->arena, ".", elsewhere) : NULL;
        free(elsewhere);
    }
    return found ? found : stand_in_for(flattener, path_name(name));
}

/* nvcc copies the file's name into PTX unescaped, so bytes that would be syntax errors there become '_'. */
void text_add_line_mark(Text *text, const Token *token) {
    text_add(text, "\n#line %d \"", token->line);
    for (const unsigned char *c = (const unsigned char *)token->file; *c; c++)
        text_add(text, "%c", *c == '"' || *c == '\\' || *c < ' ' || *c == 0x7f ? '_' : *c);
    text_add(text, "\"\n");
}

static void add_span(Flattener *flattener, const char *before, Span span, const char *behind) {
    text_add(&flattener->text, "%s%s%s\n", before, span_text(flattener->arena, span), behind);
}

static bool add_include(Flattener *flattener, const OpenFile *from, Span operand) {
    char *written = span_text(flattener->arena, operand);
    const bool is_quoted = written[0] == '"';
    if (!is_quoted && written[0] != '<') {
        add_span(flattener, MARK_INCLUDE " ", operand, "");
        return true;
    }
    char *name = arena_copy(flattener->arena, written + 1, strcspn(written + 1, "\">"));
    for (char *c = name; (c = strchr(c, '\\'));)
        *c = '/';
    const char *path = find_header(flattener, from->path, name, is_quoted);
    if (!path && text_equal(name, "solve.h")) /* LeetGPU's header declares nothing but `solve` */
        return true;
    if (!path) {
        text_add(&flattener->text, is_quoted ? MARK_INCLUDE " \"%s\"\n" : MARK_INCLUDE " \"<%s>\"\n", name);
        return true;
    }
    /* Headers that include each other have guards, so the inner copy would be empty. */
    for (const OpenFile *open = from; open; open = open->outer)
        if (strcmp(open->path, path) == 0)
            return true;
    if (++flattener->includes > MAX_INCLUDES || flattener->text.length > MAX_FLAT_BYTES)
        return fail(flattener->error, EXIT_INPUT, "%s:%d: the headers come to over %d inclusions or %d MiB",
                    from->path, operand.begin->line, MAX_INCLUDES, MAX_FLAT_BYTES >> 20);
    if (!add_file(flattener, (OpenFile){path, from}))
        return false;
    /* NVIDIA's helper_cuda.h shows its checks only to CUDA's real headers, so ours follows it. */
    const char *rest =
        text_equal(path_name(path), "helper_cuda.h") &&
                names_contain(flattener->flat->tested, flattener->flat->tested_count, "__DRIVER_TYPES_H__")
            ? stand_in_path(flattener->arena, "helper_cuda.h")
            : NULL;
    return !rest || add_file(flattener, (OpenFile){rest, from});
}

static const char *innermost_guard(const Flattener *flattener) {
    return flattener->guard_count > 0 ? flattener->guards[flattener->guard_count - 1] : NULL;
}

/* `operand` is what follows "#define". */
static void add_define(Flattener *flattener, Span operand) {
    const Token *name = operand.begin;
    const Define *given = reading_define(flattener->reading, name->text);
    const Span body = {name + 1, operand.end};
    if (innermost_guard(flattener))
        *PUSH(flattener->arena, flattener->flat->guarded, flattener->flat->guarded_count) =
            (GuardedMacro){name->text, innermost_guard(flattener)};
    const bool takes_arguments = !span_is_empty(body) && is(body.begin, "(") && !body.begin->spaced;
    if (!given && (takes_arguments || span_is_empty(body) || span_find(body, "; { } # ##"))) {
        add_span(flattener, "#define ", operand, "");
        return;
    }
    const Tokens value = tokens_from_text(flattener->arena, given ? given->value : "", "");
    add_span(flattener,
             arena_format(flattener->arena, "#define %s " MARK_OPEN "(\"%s\") ", name->text, name->text),
             given ? (Span){value.items, value.items + value.count} : body, " " MARK_CLOSE);
    flattener->flat->has_named_constants = true;
}

static void add_condition(Flattener *flattener, Span line) {
    const Token *word = line.begin + 1, *operand = after(word);
    FlatSource *flat = flattener->flat;
    for (const Token *token = operand; token < line.end; token++)
        *PUSH(flattener->arena, flat->tested, flat->tested_count) = token->text;
    const Token *tested = is(operand, "defined") ? after(operand) : is(word, "ifdef") ? operand : NULL;
    flattener->guard_count -= is_any(word, "elif else endif") && flattener->guard_count > 0;
    if (!is(word, "endif"))
        *PUSH(flattener->arena, flattener->guards, flattener->guard_count) = !tested ? NULL
                                                                             : is(tested, "(")
                                                                                 ? after(tested)->text
                                                                                 : tested->text;
    if (is(word, "if")) {
        text_add(&flattener->text, "%s", marks_off);
        text_add_line_mark(&flattener->text, word);
    }
    add_span(flattener, "", line, "");
    text_add(&flattener->text, "%s", marks_on);
}

/* `line` begins with the '#'. */
static bool add_directive(Flattener *flattener, const OpenFile *file, Span line) {
    const Token *word = line.begin + 1;
    if (word == line.end)
        return true;
    const Span operand = {word + 1, line.end};
    if (is_any(word, "if ifdef ifndef elif else endif"))
        add_condition(flattener, line);
    else if (is(word, "include") && !span_is_empty(operand))
        return add_include(flattener, file, operand);
    else if (is(word, "define") && !span_is_empty(operand))
        add_define(flattener, operand);
    else if (is(word, "pragma") && !span_is_empty(operand) && is_any(operand.begin, "unroll pack"))
        add_span(flattener, MARK_PRAGMA "(", operand, ")");
    else if (!is_any(word, "pragma line"))
        add_span(flattener, "", line, "");
    return true;
}

static void add_code(Flattener *flattener, Span code) {
    int line = code.begin->line;
    for (const Token *token = code.begin; token < code.end; token++) {
        const int indent = token->line > line || token == code.begin ? token->column - 1 : token->spaced;
        for (; line < token->line; line++)
            text_add_bytes(&flattener->text, "\n", 1);
        text_add(&flattener->text, "%*s%s", indent, "", token->text);
        for (const char *c = token->text; *c; c++)
            line += *c == '\n';
        if (is(token, "__global__") && !flattener->flat->guards_kernel)
            flattener->flat->guards_kernel = innermost_guard(flattener);
    }
    text_add(&flattener->text, "\n");
}

static bool says_once(const Tokens *raw) {
    for (const Token *token = raw->items; token->kind != TOKEN_END; token++)
        if (is(token, "#") && is(token + 1, "pragma") && is(token + 2, "once"))
            return true;
    return false;
}

static bool add_lines(Flattener *flattener, const OpenFile *file, Span lines) {
    for (const Token *token = lines.begin, *end; token < lines.end; token = end) {
        const bool is_directive = is(token, "#");
        for (end = token + 1; end < lines.end && !(end->starts_line && (is_directive || is(end, "#")));)
            end++;
        text_add_line_mark(&flattener->text, token);
        if (!is_directive)
            add_code(flattener, (Span){token, end});
        else if (!add_directive(flattener, file, (Span){token, end}))
            return false;
    }
    return true;
}

static bool add_file(Flattener *flattener, OpenFile file) {
    Tokens raw;
    if (!tokens_from_file(flattener->arena, file.path, &raw, flattener->error))
        return false;
    const bool is_guarded = says_once(&raw);
    const uint64_t guard = hash_text(0, file.path);
    if (is_guarded)
        text_add(&flattener->text, "#ifndef __pb_once_%" PRIx64 "\n#define __pb_once_%" PRIx64 "\n", guard,
                 guard);
    /* A cell that was saved from a notebook begins with a line such as %%writefile. */
    const Token *first = raw.items;
    while (is(raw.items, "%") && first->kind != TOKEN_END && first->line == raw.items->line)
        first++;
    const Span preamble = file.outer ? (Span){0} : includer_preamble(flattener->arena, file.path, &raw);
    if (!add_lines(flattener, &file, preamble) ||
        !add_lines(flattener, &file, (Span){first, raw.items + raw.count}))
        return false;
    text_add(&flattener->text, "%s", is_guarded ? "#endif\n" : "");
    return true;
}

bool source_flatten(Arena *arena, const Reading *reading, FlatSource *flat, Error *error) {
    *flat = (FlatSource){0};
    Flattener flattener = {.arena = arena, .reading = reading, .flat = flat, .error = error};
    text_add(&flattener.text, "%s%s", marks_off, marks_on);
    const bool ok = add_file(&flattener, (OpenFile){reading->path, NULL});
    flat->text = arena_take(arena, &flattener.text);
    return ok;
}
