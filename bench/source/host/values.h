/* Judges what a program computes, by running it again with our inputs in place of its own. Learners' own data
 * is often all ones, which hides most mistakes. */
#ifndef HOST_VALUES_H
#define HOST_VALUES_H

#include "bench/model/result.h"
#include "bench/program/run.h"
#include "bench/source/host/computation.h"

typedef enum ValuesVerdict {
    VALUES_UNJUDGED,
    VALUES_DIFFER, /* they differ from the reference's, perhaps because the program solves another problem */
    VALUES_DIFFER_FOR_SOME, /* they are right for the first inputs, so the problem is known */
    VALUES_IGNORED,         /* its own inputs changed the output, and ours change none of it */
    VALUES_UNWRITTEN,       /* some of the output is never written */
    VALUES_RIGHT_AT_EDGES,  /* a launch was too large, so only its corner and edge blocks ran */
    VALUES_RIGHT,
} ValuesVerdict;

typedef struct ValuesTrial {
    ProgramRequest request; /* the request that made the program's first run */
    const Sweep *sweep;
    const Recording *recording;
    const Computation *computation;
    bool turns_corner; /* the program takes the second input by columns */
    bool follows_host; /* the output is taken from the host, once that has worked on its download */
    const char *
        *layout_mistake; /* receives what is wrong with the layout of the program's own data, or NULL */
} ValuesTrial;

/* If the values are not right, `result` gets the diagnosis. */
ValuesVerdict values_judge(const ValuesTrial *trial, const Match *match, Result *result);

#endif
