/* A user's file with its local headers, preprocessed by the C++ compiler and split into top-level
 * declarations. */
#ifndef UNIT_UNIT_H
#define UNIT_UNIT_H

#include "bench/syntax/token.h"

/* A value that replaces the file's own for a macro, a constant or a template's parameter. */
typedef struct Define {
    const char *name, *value;
} Define;

/* Which of the definitions that a file lacks are taken from its siblings, the source files near it. */
typedef enum Joins {
    JOINS_DEVICE_FUNCTIONS,
    JOINS_ALL,
    JOINS_CALLER, /* all, and the `main` that calls the file */
    JOINS_NOTHING
} Joins;

typedef struct Reading {
    const char *path;
    const char *const *include_folders;
    size_t include_count;
    const Define *defines;
    size_t define_count;
    int arch; /* compute capability times ten; 0 for the CPU device */
    Joins joins;
    /* The headers that adapter/stand_ins/ may supply if they are missing. Unless this is NULL, a program is
     * built without any other header that is missing. */
    const char *stand_ins;
} Reading;

typedef enum DeclarationKind {
    DECLARES_FUNCTION, /* with or without a body */
    DECLARES_TYPE,
    DECLARES_VARIABLE,
    DECLARES_USING, /* `using namespace x;`, `using x::y;` or `namespace x = y;` */
    DECLARES_SCOPE, /* the opening or the closing of a namespace */
} DeclarationKind;

typedef struct Declaration {
    DeclarationKind kind;
    Span all;
    Span template_parameters; /* the tokens within the angle brackets */
    /* from after `template <...>` up to a function's name, a body or an initialiser */
    Span head;
    Span parameters; /* the tokens within a function's round brackets */
    /* a function's, struct's or enum's body with its braces; empty if there is none */
    Span body;
    const Token **names;
    size_t name_count;
    const char *scope; /* "" or "outer::inner::" */
    bool is_kernel, is_device;
} Declaration;

typedef struct Declarations {
    Declaration *items;
    size_t count;
} Declarations;

/* A header such as a test framework's has thousands of declarations, so they are also kept in order of name.
 */
typedef struct NameIndex {
    struct IndexedName {
        const char *name;
        size_t declaration;
    } * items;
    size_t count;
} NameIndex;

typedef struct Unit {
    Arena *arena;
    Reading reading;
    Tokens tokens;
    Declarations declarations;
    NameIndex by_name;
    const char **headers; /* the included headers that are not the author's own, as written */
    size_t header_count;
    const char **missing; /* the headers named in quotes that were not found */
    size_t missing_count;
    bool has_stand_ins;
    const char **siblings; /* the paths of the source files from which definitions were appended */
    size_t sibling_count;
    const char **macro_names; /* every macro that the file defined */
    size_t macro_name_count;
    const char *definitions;    /* its #define and #undef lines */
    const char *assumed_define; /* a macro that we defined, as the file cannot do without it; or NULL */
    const char *unused_defines; /* the list of each --define that the file never names, or NULL */
} Unit;

/* A file that the preprocessor refuses is an EXIT_KERNEL, with the compiler's message. */
bool unit_read(Arena *arena, Reading reading, Unit *unit, Error *error);
/* Whether a part of the file that does not compile is surely the author's mistake. A .cuh file may rely on
 * the file that includes it, and our copy lacks the types of a missing header or of a library. */
bool unit_is_self_contained(const Unit *unit);
/* Whether `header` belongs to a library that needs a GPU, and of which the code names nothing. */
bool unit_never_uses_library(const Unit *unit, const char *header);
/* Whether the file includes such a header, or one that is neither its own, nor C's, C++'s or CUDA's. */
bool unit_lacks_headers(const Unit *unit);
/* Returns a compiler's message for the first unmatched bracket or stray backslash, or NULL. */
const char *unit_punctuation_mistake(const Unit *unit);
/* The functions, `extern` variables and classes that are used, and that lack a definition or a method's. */
Declarations unit_undefined(const Unit *unit, Joins joins);
/* The definition that has the name of this declaration and as many parameters, or NULL. */
const Declaration *unit_definition_of(const Unit *unit, const Declaration *declared);
bool declaration_is_definition(const Declaration *declaration);
/* Returns a formula's tokens, with the unit's macros expanded. */
Tokens unit_expand(Unit *unit, const char *text);
bool names_contain(const char *const *names, size_t count, const char *name);
const Define *reading_define(const Reading *reading, const char *name);
const Define *unit_define(const Unit *unit, const char *name);

/* Splits a file, or a struct's body, into declarations. */
Declarations declarations_split(Arena *arena, Span span);
bool declaration_names(const Declaration *declaration, const char *name);
size_t declaration_parameter_count(const Declaration *function);
/* Returns the first token after any `__attribute__((...))`, `[[...]]` and their like. */
const Token *skip_attributes(const Token *token);

static inline Span tokens_span(Tokens tokens) {
    return (Span){tokens.items, tokens.items ? tokens.items + tokens.count : NULL};
}

/* Adds a #line directive that gives the next line the place of this token. */
void text_add_line_mark(Text *text, const Token *token);

static inline bool span_is_empty(Span span) {
    return span.begin == span.end;
}

/* Whether this use of a name is its initialiser, or the only assignment to it. */
bool constant_gets_value_at(Span all, const Token *name);
/* Rewrites the initialiser of each constant that has this name. False if there is none. */
bool constants_redefine(Arena *arena, Tokens *tokens, Define define);

#endif
