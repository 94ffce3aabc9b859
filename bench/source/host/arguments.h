/* Reads what a program's command-line arguments are for, from lines such as `radius = atoi(argv[2]);`. */
#ifndef HOST_ARGUMENTS_H
#define HOST_ARGUMENTS_H

#include "bench/source/unit/unit.h"
#include "kernels/forms.h"

typedef enum ArgumentRole {
    ROLE_UNKNOWN, /* it may be a size */
    ROLE_SHARE,   /* a number from 0 to 1, such as a matrix's density */
    ROLE_FILTER,  /* a filter's radius or side */
    ROLE_SOURCE,  /* the vertex at which a search starts */
    ROLE_BLOCK,   /* the threads of a block */
    ROLE_REPEATS, /* how often a benchmark runs */
    ROLE_METHOD   /* which of the program's versions runs */
} ArgumentRole;

/* Positions count from 0, which is `argv[1]`. */
ArgumentRole argument_role(const Unit *unit, const PbForms *forms, int position);
/* Whether `main` assigns that argument to a variable. */
bool argument_is_read(const Unit *unit, int position);
/* Whether the program tests that argument for this value, as in `if (method == 2)` or `case 2:`. */
bool argument_is_tested_for(const Unit *unit, int position, int value);

#endif
