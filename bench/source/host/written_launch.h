/* Reads the first `kernel<<<grid, block>>>(arguments)` that a file's host functions have for a kernel. Each
 * answer is false if they have none. */
#ifndef HOST_WRITTEN_LAUNCH_H
#define HOST_WRITTEN_LAUNCH_H

#include "bench/source/unit/unit.h"

/* Whether it passes, at this position, memory that has come from cudaMalloc and has had no other use. */
bool launch_passes_fresh_memory(const Unit *unit, const Declaration *kernel, int position);
/* The same of the first call of a host function. */
bool call_passes_fresh_memory(const Unit *unit, const Declaration *function, int position);

/* Whether it is written as `<<<1, block>>>`. */
bool launch_has_one_block(const Unit *unit, const Declaration *kernel);

/* Whether every launch of the file is written so, for any kernel. */
bool launches_have_one_block(const Unit *unit);

/* Whether its grid is written as plain numbers, directly or through variables. */
bool launch_has_fixed_grid(const Unit *unit, const Declaration *kernel);

/* Whether its grid is a quotient, as in `<<<(n + 255) / 256, 256>>>`, and so grows with the size. */
bool launch_divides_its_size(const Unit *unit, const Declaration *kernel);

/* Whether that quotient is rounded up, and is of a size that the kernel is passed too. */
bool launch_rounds_up_an_argument(const Unit *unit, const Declaration *kernel);

/* Whether it passes its block as an argument too, as in `scan<<<1, n>>>(in, out, n)` or `merge<<<1, m +
 * n>>>(a, m, b, n, c)`. */
bool launch_passes_its_block(const Unit *unit, const Declaration *kernel);

/* Whether two kernels are given the same arguments, as two versions of one kernel are. */
bool launches_pass_the_same(const Unit *unit, const Declaration *a, const Declaration *b);

#endif
