/* Finds what a file's host functions call and launch, by searching their tokens for names. */
#ifndef HOST_CALLS_H
#define HOST_CALLS_H

#include "bench/source/unit/unit.h"

bool is_host_function(const Declaration *declaration);
/* The host function with this name and a body, or NULL. */
const Declaration *host_function_named(const Unit *unit, const char *name);

/* Returns a flag for each of the unit's declarations: whether `function` names it, directly or through other
 * declarations. */
bool *declarations_reached(const Unit *unit, const Declaration *function);

/* Whether the function itself has the parameter on the host's side of a `cudaMemcpy`. */
bool is_copied_by_host(const Declaration *function, const char *parameter);

/* Whether a pointer parameter is host memory: the function, or one that it hands the pointer to, copies from
 * it to the device, copies back into it, or indexes it. */
bool points_to_host(const Unit *unit, const Declaration *function, const char *parameter);

/* Whether the function, or one that it hands the pointer to, passes it in a launch. */
bool is_given_to_kernel(const Unit *unit, const Declaration *function, const char *parameter);

/* Whether the function, or one that it hands the pointer to, assigns the parameter's elements before its
 * first copy or launch. */
bool fills_before_use(const Unit *unit, const Declaration *function, const char *parameter);

/* Whether the function has a statement such as `data[i] = sum` or `data[i] += data[i + stride]`. */
bool assigns_elements(const Declaration *function, const char *parameter);

/* The argument at `position` of the list that begins at `first`, or an empty span. */
Span argument_at(const Token *first, int position);

/* The name of a function's parameter: its last word before any brackets or default. */
const char *parameter_name_at(const Declaration *function, int position);

/* The declaration of one parameter, such as `const CSRGraph &graph`. */
Span parameter_at(const Declaration *function, int position);

/* Whether a parameter is written as a pointer, an array, a reference or a vector. */
bool takes_pointers(const Declaration *function);
/* Whether a parameter's type is a struct of the file's that has a pointer, as in `sort(Vector keys)`. */
bool takes_struct_of_pointers(const Unit *unit, const Declaration *function);

/* Whether two functions' parameter lists are written alike, but for `const` and `__restrict__`. */
bool have_same_parameters(const Declaration *a, const Declaration *b);

#endif
