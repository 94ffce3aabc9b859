/* A course often has its learners write a kernel.cu, which its own main.cu includes after the headers that
 * the kernel needs. */
#ifndef UNIT_INCLUDER_H
#define UNIT_INCLUDER_H

#include "bench/syntax/token.h"

/* If the file has no `main` and no header of its own, and a program beside it includes it, returns the tokens
 * that come before that #include. Otherwise the span is empty. */
Span includer_preamble(Arena *arena, const char *path, const Tokens *file);

#endif
