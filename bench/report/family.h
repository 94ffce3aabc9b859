/* A workload's timed problems, from any number of runs, in families whose members differ in one thing only:
 * their size, or one parameter. A family is a curve on a plot, and its headline the problem to talk about. */
#ifndef REPORT_FAMILY_H
#define REPORT_FAMILY_H

#include "bench/report/outline.h"

typedef struct Member {
    const Ladder *ladder;
    size_t run;
    double x; /* the parameter, or the side of a square or cube of the same size */
} Member;

/* Sorted by x, and with the runs of one problem next to each other. */
typedef struct Family {
    const Member *members;
    size_t count;
} Family;

typedef struct Families {
    Family *items;
    size_t count;
    Member *storage;
} Families;

/* Along the numeric parameter `param`, or along the size if that is NULL. Of more than `most` families, it
 * keeps an even spread from the first to the last. */
Families families_make(const Outline *runs, size_t run_count, const char *workload, const char *param,
                       size_t most);
void families_free(Families *families);

/* The runs of the largest of the problems on which the most variants were timed. */
Family family_headline(const Family *family);

/* Adds what the members have in common: "channels=1, cold cache". */
void text_add_family(Text *text, const Result *member, const char *param);

/* Whether arithmetic, more than memory, limits the problem: GFLOP/s is then the rate to quote. */
bool is_compute_bound(const Result *result);

#endif
