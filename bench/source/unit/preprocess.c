#include "bench/source/unit/preprocess.h"

#include "bench/base/file.h"
#include "bench/compiler/driver.h"

#include <stdlib.h>

enum { MAX_OUTPUT_BYTES = 32 << 20, MAX_NESTED_NAMES = 64 };

/* Returns the preprocessor's output, or NULL. The macros of limits.h and stdint.h are predefined, since an
 * #if may test INT_MAX or SIZE_MAX. */
static char *run_preprocessor(Arena *arena, const char *source, Error *error) {
    char *compiler = compiler_find(LANGUAGE_CPP, error);
    char *folder = compiler ? folder_create_temporary(error) : NULL;
    if (!folder) {
        free(compiler);
        return NULL;
    }
    const char *const words[] = {compiler,   "-E",       "-dD",      "-w",         "-std=c++17", "-imacros",
                                 "limits.h", "-imacros", "stdint.h", "source.cpp", "-o",         "source.ii"};
    Words command = {0};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        words_add(&command, "%s", words[i]);
    Text output = {0};
    const bool ok =
        file_replace(arena_format(arena, "%s/source.cpp", folder), source, strlen(source), error) &&
        compiler_run(&command, folder, NULL, error) &&
        file_read(arena_format(arena, "%s/source.ii", folder), MAX_OUTPUT_BYTES, &output, error);
    char *text = arena_take(arena, &output);
    folder_remove(folder);
    words_free(&command);
    free(folder);
    free(compiler);
    return ok ? text : NULL;
}

typedef struct OutputReader {
    Unit *unit;
    const char **files; /* each name is kept once, so that tokens of one file have one pointer */
    size_t file_count;
    const char *file;
    int line_shift; /* added to a line number of the output, it gives the line in `file` */
    bool has_begun; /* the compiler's own definitions are over */
    const char *pragma;
    Text definitions;
    struct {
        const char *name;
        size_t first;
    } open[MAX_NESTED_NAMES];
    int depth;
} OutputReader;

/* The text within a string's quotes. Clang writes the bytes of a file's name that are not ASCII in octal. */
static char *unquote(Arena *arena, const Token *string) {
    Text text = {0};
    for (const char *c = string->text + 1; c[0] && c[1]; c++) {
        const bool is_octal = c[0] == '\\' && strspn(c + 1, "01234567") >= 3;
        const char byte = is_octal ? (char)((c[1] - '0') * 64 + (c[2] - '0') * 8 + (c[3] - '0')) : *c;
        text_add_bytes(&text, &byte, 1);
        c += is_octal ? 3 : 0;
    }
    return arena_take(arena, &text);
}

/* Reads a line marker, such as `# 12 "blur.cu"`. */
static void read_line_marker(OutputReader *reader, const Token *number) {
    const char *name = unquote(reader->unit->arena, number + 1);
    size_t i = 0;
    while (i < reader->file_count && strcmp(reader->files[i], name) != 0)
        i++;
    if (i == reader->file_count)
        *PUSH(reader->unit->arena, reader->files, reader->file_count) = name;
    reader->file = reader->files[i];
    reader->line_shift = (int)(strtol(number->text, NULL, 10) % (1 << 30)) - (number->line + 1);
}

static void read_directive(OutputReader *reader, Span line) {
    Unit *unit = reader->unit;
    if (line.end - line.begin < 3)
        return;
    const Token *word = line.begin + 1, *name = word + 1;
    if (word->kind == TOKEN_NUMBER && name->kind == TOKEN_STRING)
        read_line_marker(reader, word);
    reader->has_begun |= is(name, MARK_OPEN);
    if (!reader->has_begun || !is_any(word, "define undef"))
        return;
    text_add(&reader->definitions, "%s\n", span_text(unit->arena, line));
    if (is(word, "define") && !text_starts_with(name->text, "__pb_"))
        *PUSH(unit->arena, unit->macro_names, unit->macro_name_count) = name->text;
}

static void add_header(Unit *unit, char *name) {
    const bool is_quoted = name[0] != '<';
    name += !is_quoted;
    name[strcspn(name, ">")] = '\0';
    if (names_contain(unit->headers, unit->header_count, name))
        return;
    *PUSH(unit->arena, unit->headers, unit->header_count) = name;
    if (is_quoted && !header_is_usual(name))
        *PUSH(unit->arena, unit->missing, unit->missing_count) = name;
}

/* Labels an expansion's first token with its macro. If nested macros begin at one token, the outermost wins,
 * since it closes last. */
static void close_name(OutputReader *reader) {
    Tokens *tokens = &reader->unit->tokens;
    if (reader->depth == 0)
        return;
    if (--reader->depth >= MAX_NESTED_NAMES)
        return;
    const size_t first = reader->open[reader->depth].first;
    if (first < tokens->count) {
        tokens->items[first].macro = reader->open[reader->depth].name;
        tokens->items[first].span = (int)(tokens->count - first);
    }
}

/* Reads a token of code, or one of the marks, and returns what follows. */
static const Token *read_code(OutputReader *reader, const Token *token) {
    Unit *unit = reader->unit;
    const Token *next = after(token);
    if (is(token, MARK_INCLUDE) && next->kind == TOKEN_STRING) {
        add_header(unit, unquote(unit->arena, next));
        return after(next);
    }
    if (is_any(token, MARK_PRAGMA " " MARK_OPEN) && is(next, "(") && skip_group(next) - next > 2) {
        if (is(token, MARK_PRAGMA))
            reader->pragma = span_text(unit->arena, (Span){next + 1, skip_group(next) - 1});
        else if (reader->depth++ < MAX_NESTED_NAMES) {
            reader->open[reader->depth - 1].name = unquote(unit->arena, next + 1);
            reader->open[reader->depth - 1].first = unit->tokens.count;
        }
        return skip_group(next);
    }
    if (is(token, MARK_CLOSE)) {
        close_name(reader);
        return next;
    }
    Token *kept = PUSH(unit->arena, unit->tokens.items, unit->tokens.count);
    *kept = *token;
    kept->file = reader->file;
    kept->line += reader->line_shift;
    kept->pragma = reader->pragma;
    reader->pragma = NULL;
    return next;
}

void unit_read_preprocessed(Unit *unit, const char *output) {
    OutputReader reader = {.unit = unit, .file = ""};
    for (const Token *token = tokens_from_text(unit->arena, output, "").items; token->kind != TOKEN_END;) {
        if (!is(token, "#") || !token->starts_line) {
            token = read_code(&reader, token);
            continue;
        }
        Span line = {token, token + 1};
        while (!line.end->starts_line)
            line.end++;
        read_directive(&reader, line);
        token = line.end;
    }
    tokens_finish(unit->arena, &unit->tokens);
    unit->definitions = arena_take(unit->arena, &reader.definitions);
}

static size_t line_length(const Token *first) {
    size_t count = 0;
    while (first[count].kind != TOKEN_END && first[count].line == first->line &&
           text_equal(first[count].file, first->file))
        count++;
    return count;
}

/* Copies macros' names from the marked run's tokens to the plain run's. Marks can disturb ## and #, so only
 * lines that came out the same in both runs are used. */
static void copy_names(Token *plain, const Token *marked) {
    while (plain->kind != TOKEN_END && marked->kind != TOKEN_END) {
        const size_t count = line_length(plain), marked_count = line_length(marked);
        bool is_same = count == marked_count;
        for (size_t i = 0; is_same && i < count; i++)
            is_same = is(&plain[i], marked[i].text);
        for (size_t i = 0; is_same && i < count; i++)
            if ((size_t)marked[i].span <= count - i) {
                plain[i].macro = marked[i].macro;
                plain[i].span = marked[i].span;
            }
        const int lag = is_same || !text_equal(plain->file, marked->file) ? 0 : plain->line - marked->line;
        plain += lag <= 0 ? count : 0;
        marked += lag >= 0 ? marked_count : 0;
    }
}

bool unit_preprocess(Unit *unit, const char *prelude, const FlatSource *flat, Error *error) {
    Arena *arena = unit->arena;
    *unit = (Unit){.arena = arena, .reading = unit->reading};
    const char *output = run_preprocessor(arena, arena_format(arena, "%s%s", prelude, flat->text), error);
    if (!output)
        return false;
    unit_read_preprocessed(unit, output);
    unit->definitions = arena_format(arena, "%s%s", prelude, unit->definitions);
    /* A second run, with marks, tells which numbers had names such as BLUR_SIZE. */
    Error ignored;
    Unit marked = {.arena = arena};
    output = flat->has_named_constants
                 ? run_preprocessor(arena,
                                    arena_format(arena, "#define " MARK_NAMES "\n%s%s", prelude, flat->text),
                                    &ignored)
                 : NULL;
    if (output) {
        unit_read_preprocessed(&marked, output);
        copy_names(unit->tokens.items, marked.tokens.items);
    }
    return true;
}

Tokens unit_expand(Unit *unit, const char *text) {
    const Tokens raw = tokens_from_text(unit->arena, text, "");
    bool has_macro = false;
    for (size_t i = 0; i < raw.count; i++)
        has_macro |= names_contain(unit->macro_names, unit->macro_name_count, raw.items[i].text) ||
                     reading_define(&unit->reading, raw.items[i].text);
    const char *line = span_text(unit->arena, (Span){raw.items, raw.items + raw.count});
    Error ignored;
    const char *output =
        has_macro && !is(raw.items, "#")
            ? run_preprocessor(unit->arena, arena_format(unit->arena, "%s%s\n", unit->definitions, line),
                               &ignored)
            : NULL;
    if (!output)
        return raw;
    Unit expanded = {.arena = unit->arena};
    unit_read_preprocessed(&expanded, output);
    return expanded.tokens;
}
