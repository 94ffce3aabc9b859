/* Puts what was inferred about a kernel into words for the user. The texts lie in the inference's arena. */
#ifndef SOURCE_DESCRIBE_H
#define SOURCE_DESCRIBE_H

#include "bench/source/infer/inference.h"

/* Returns the kernel's name with its template arguments, as in "tiled<float, 16>". */
const char *describe_kernel(const Inference *inferred);
/* Says which blocks the kernel allows, as in "any square block". */
const char *describe_block(const Inference *inferred);
/* Says which sizes the kernel allows, as in "square sizes only (m = n = k)". Returns NULL if it allows
 * all. */
const char *describe_sizes(const Inference *inferred);
/* Returns a parameter with its value, as in "radius=3". */
const char *describe_param(const Inference *inferred, int param);

/* Adds the lines that begin "Kernel: ", "Binding: ", "Launch: ", "Sizes: " and "Note: ". */
void text_add_inference(Text *text, const Inference *inferred);

/* Returns the first error as a headline, followed by the compiler's whole output. The folder of the file
 * `source` is removed from every path. */
const char *describe_compile_error(Arena *arena, const char *source, const char *output);
/* Returns the line of a compiler's output that has the first error, without the file's folder. */
const char *describe_first_error(Arena *arena, const char *output);

#endif
