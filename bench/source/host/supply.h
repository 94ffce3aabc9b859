/* The numbers that a program is given for its arguments, its standard input and its missing files. */
#ifndef HOST_SUPPLY_H
#define HOST_SUPPLY_H

#include "bench/source/host/arguments.h"
#include "bench/source/host/main_run.h"

enum {
    USUAL = 32, /* it serves as a size, as a block of either one or two dimensions, and as a tile */
    ODD = 3,    /* it serves as a filter's side, and as a number of channels */
    WHOLE_BLOCKS = 256,
    MOST_ARGUMENTS = 5,
    MOST_ENLARGED = 3
};

/* What the standard input and the files hold. */
typedef enum InputForm {
    INPUT_PLENTY,          /* more numbers than the program will read */
    INPUT_COUNTED_NUMBERS, /* a count, and exactly that many numbers */
    INPUT_COUNTED_LETTERS, /* a count, and exactly that many letters */
} InputForm;

typedef struct Supply {
    const Examination *exam;
    const char *module;
    Error *error;
    int argument_count;
    const char *prefixes[MOST_ARGUMENTS]; /* what comes before each argument's number: "--size=", or NULL */
    bool has_files;                       /* a missing file holds the same numbers as the standard input */
    InputForm form;
    int choice;       /* what the standard input begins with, for a menu; or 0 */
    int first_method; /* an argument that picks a method gets the first that the program knows, from this one
                         on */
    int number;
    int enlarged, large;  /* the position of the one number that is `large`, if that is not 0 */
    bool is_long;         /* `large` is so large that the run is not watched for races and unset values */
    bool runs_edges_only; /* as in Invocation */
} Supply;

/* Whether the workload's inputs are a matrix or a graph, which plain numbers cannot describe. */
bool supply_has_structure(const Supply *supply);
ArgumentRole supply_role(const Supply *supply, int position);
/* How many numbers the standard input holds, in the form INPUT_PLENTY. */
int supply_input_count(const Supply *supply);
Invocation supply_invocation(const Supply *supply);
/* Runs the program, and notes what it was given. Returns false only if the machine is at fault. */
bool supply_run(const Supply *supply, MainRun *run);
/* Whether a failure is of a kind that our numbers are unlikely to have caused. */
bool supply_is_own_failure(const Supply *supply, const MainRun *run);

/* supplied.c */
/* Tries other numbers, to see whether the verdict of `run` is the program's own. */
bool supply_confirm(Supply supply, MainRun *run);
/* Leaves `run` with no verdict, since our numbers may have caused its failure. */
void supply_withdraw(const Supply *supply, MainRun *run);

/* supplied_methods.c */
/* The position of the argument that picks a method, among the first `argument_count`; or NONE. */
int supply_method_position(const Supply *supply, int argument_count);
/* The least value above `after` for which the program tests the argument at this position, or NONE. */
int supply_next_method(const Supply *supply, int position, int after);
/* Confirms a run of the program's first method, and then tries the others. */
bool supply_confirm_each_method(Supply supply, MainRun *run);
/* Tries each method of a program that has run with no arguments, and so with its default one. */
bool supply_optional_methods(Supply supply, MainRun *run);

/* supplied_sizes.c. Each may replace `run`, which has not failed, by a run at a larger size. `*is_confirmed`
 * says whether one of those was right. */
bool supply_larger_sizes(Supply supply, MainRun *run, bool *is_confirmed);
bool supply_as_logarithm(Supply supply, MainRun *run);

#endif
