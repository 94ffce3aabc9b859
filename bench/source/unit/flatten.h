/* A user's file and its local headers as one text, for the compiler's preprocessor.
 *
 * The compiler could not be given the file itself. It would stop at the first header that is not installed,
 * refuse UTF-16 or a notebook's first line, and let a #define overrule --define. So each of these is settled
 * here, and every condition and macro is left to the compiler. */
#ifndef UNIT_FLATTEN_H
#define UNIT_FLATTEN_H

#include "bench/source/unit/unit.h"

/* These marks pass through the preprocessor unchanged, and record what stood in their place. */
#define MARK_INCLUDE "__pb_include" /* __pb_include "<stdio.h>": a header that is not the author's own */
#define MARK_PRAGMA "__pb_pragma"   /* __pb_pragma(unroll 4) */
#define MARK_OPEN "__pb_open"       /* __pb_open("TILE") 16 __pb_close: the expansion of a named constant */
#define MARK_CLOSE "__pb_close"
/* Expansions are marked only if this macro is defined. */
#define MARK_NAMES "__pb_mark_names"

/* A macro that is defined under `#ifdef guard`. */
typedef struct GuardedMacro {
    const char *name, *guard;
} GuardedMacro;

typedef struct FlatSource {
    const char *text;
    bool has_named_constants, has_stand_ins;
    const char **tested; /* the tokens of every #if and #ifdef condition */
    size_t tested_count;
    const char *guards_kernel; /* the macro of an #ifdef around a kernel, or NULL */
    GuardedMacro *guarded;
    size_t guarded_count;
} FlatSource;

/* Whether the header is one of C's, C++'s or CUDA's. */
bool header_is_usual(const char *name);
bool source_flatten(Arena *arena, const Reading *reading, FlatSource *flat, Error *error);

#endif
