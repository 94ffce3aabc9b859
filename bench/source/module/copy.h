/* Makes our copy of the author's code, with the author's line numbers. It holds a kernel or an entry function
 * with what that uses, or the whole program. Loading a kernel's copy runs no `main` and no constructor. */
#ifndef MODULE_COPY_H
#define MODULE_COPY_H

#include "bench/source/infer/inference.h"

/* The headers that code in a copy gets, whether or not its file includes them. */
#define USUAL_HEADERS "#include <assert.h>\n#include <float.h>\n#include <stdint.h>\n#include <stdio.h>\n"

/* What host code under `using namespace std;` often takes from C++'s headers. */
#define STANDARD_NAMES                                                                                       \
    "cout cerr endl vector string swap chrono numeric_limits runtime_error accumulate fill copy sort array"

/* The tokens of the unit that are kept, and what is written in place of some. */
typedef struct Copy {
    const Unit *unit;
    const Inference *inferred; /* what was inferred about the kernel; NULL for a copy of host code */
    bool *is_kept;
    const char **replacement;
    bool is_whole;
} Copy;

/* select.c */
Copy copy_select(const Inference *inferred);
/* Copies a host function and what it uses, or the whole file if `function` is NULL. */
Copy copy_select_host(const Unit *unit, const Declaration *function);
bool copy_keeps(const Copy *copy, const Declaration *declaration);
/* The first kept word that is in `list`, or NULL. */
const Token *copy_find(const Copy *copy, const char *list);
/* The name of a function that is kept and has no body in any file that was read, or NULL. */
const Token *copy_find_undefined(const Copy *copy);
bool unit_declares(const Unit *unit, const char *name);
/* Whether the whole file can be loaded without running any of the author's code. */
bool unit_is_inert(const Unit *unit);

/* rewrite.c */
void copy_retype(Copy *copy);
/* Gives another value to a macro or a constant. */
void copy_redefine(Copy *copy, const char *name, int64_t value);

/* stand_ins.c */
void text_add_stand_ins(Text *text, const Copy *copy);

/* removed.c */
void text_add_removed_names(Text *text, const Copy *copy);
/* The first use of something that CUDA 13 removed, or NULL. */
const Token *unit_find_removed(const Unit *unit);

/* copy.c */
bool copy_needs_gpu(const Copy *copy);
void text_add_copy(Text *text, const Copy *copy);
/* Returns the source of a module with no adapter, which shows only whether the copy compiles. It is NULL if a
 * failure would prove nothing. A kernel that does not fit its workload may have a typing mistake. */
const char *copy_to_compile(const Copy *copy);
void text_add_c_string(Text *text, const char *words);

#endif
