/* Our copy of the author's code: the kernel and what it uses, on the author's own lines. Nothing of the
 * host's is in it, so loading it runs no `main` and no constructor. */
#ifndef MODULE_COPY_H
#define MODULE_COPY_H

#include "bench/source/infer/fit.h"

/* The tokens of the unit that are kept, and what is written in place of some. */
typedef struct Copy {
    const Fit *fit;
    bool *is_kept;
    const char **replacement;
} Copy;

/* select.c */
Copy copy_select(const Fit *fit);
/* The first kept word that is in `list`, or NULL. */
const Token *copy_find(const Copy *copy, const char *list);
/* The name of a function that is kept and has no body in any file that was read, or NULL. */
const Token *copy_find_undefined(const Copy *copy);
bool unit_declares(const Unit *unit, const char *name);
/* Whether the whole file can be loaded without running any of the author's code. */
bool unit_is_inert(const Unit *unit);

/* rewrite.c */
void copy_retype(Copy *copy);
void copy_adapt_to_cpu(Copy *copy);

/* copy.c */
bool copy_needs_gpu(const Copy *copy);
void text_add_copy(Text *text, const Copy *copy);
void text_add_c_string(Text *text, const char *words);

#endif
