/* Lists the problems that a user's code may be solving: the workload's own, with the constants that the file
 * fixes, or a related one. */
#ifndef HOST_PROBLEMS_H
#define HOST_PROBLEMS_H

#include "bench/source/infer/inference.h"

enum { MAX_PROBLEMS = 96 };

/* A number that the file gives a name to, or passes to a kernel. */
typedef struct NamedNumber {
    const char *name; /* NULL if it has none */
    int64_t value;
} NamedNumber;

typedef struct ProblemSearch {
    Arena *arena;
    const Sweep *sweep;
    PbProblem base;
    bool is_settled[PB_MAX_PARAMS]; /* the parameters that must keep their values from `base` */
    const NamedNumber *numbers;
    size_t number_count;
    const Unit *unit;
} ProblemSearch;

typedef struct ProblemChoice {
    PbProblem problem;
    const char *description; /* a related problem's description, or NULL */
    bool is_likely;          /* a kernel shows a sign of that problem */
} ProblemChoice;

typedef struct ProblemChoices {
    ProblemChoice *items; /* the likeliest first */
    size_t count;
} ProblemChoices;

ProblemChoices problems_to_try(const ProblemSearch *search);

/* The parameter of this name, or NONE. `name` may be NULL. */
int param_named(const PbWorkload *workload, const char *name);
/* Applies settings such as "kind=exclusive height=1". False if one is unknown, or if the user asked for
 * another value. */
bool settings_apply(const Sweep *sweep, const char *settings, PbProblem *problem);
/* Applies a single setting, of a parameter or a size. */
bool setting_apply(const Sweep *sweep, const char *key, const char *value, PbProblem *problem);
/* Sets the parameter `dtype` to the given type, if the workload has that parameter and allows the type. */
void problem_take_type(const Sweep *sweep, int bytes, bool is_real, bool is_unsigned, PbProblem *problem);
/* Lists the parameters in which `to` differs from `from`, as in "radius=2 channels=3". */
const char *settings_between(Arena *arena, const PbWorkload *workload, const PbProblem *from,
                             const PbProblem *to);

/* The elements that a grid covers: the product of the sizes, or their sum for a workload such as a merge. */
int64_t problem_elements(const PbWorkload *workload, const PbProblem *problem);

#endif
