/* Finds the results that a program computes in the recording of its run, and matches each to a workload. */
#ifndef HOST_COMPUTATION_H
#define HOST_COMPUTATION_H

#include "bench/source/host/problems.h"
#include "bench/source/host/recording.h"

/* An array that the program takes from the device, and the launches that computed it. */
typedef struct Computation {
    int output;
    int64_t offset, downloaded_bytes; /* the part that is copied back; 0 bytes if none is */
    int line;                         /* the source line of the copy to the host */
    const RecordedLaunch **launches;
    size_t launch_count;
    ArraySet arrays;                    /* the arrays that the launches use */
    ArraySet prepared;                  /* the arrays that earlier launches filled, which count as uploaded */
    int downloads;                      /* the pieces in which it is copied back */
    bool has_steps_downloaded, is_last; /* `is_last`: nothing is copied from the array later */
    bool repeats, is_first_round, is_partly_run, takes_reals;
} Computation;

typedef struct Computations {
    Computation *items;
    size_t count;
    bool has_variables; /* the kernels may pass on results in `__device__` variables, which no launch shows */
} Computations;

/* computations.c */
Computations computations_find(Arena *arena, const Recording *recording, bool has_variables);
/* The launches before the first that repeats an earlier one. */
Computation computation_first_round(const Computation *whole);
/* The bytes of an array that hold an input when the computation begins. */
int64_t computation_input_bytes(const Computation *computation, const Recording *recording, int array);

/* A problem whose buffers have exactly the sizes of a computation's arrays. */
typedef struct Match {
    ProblemChoice choice;
    int array[PB_MAX_BUFFERS]; /* the recorded array that holds each buffer, or NONE */
    bool host_adds;            /* the output holds partial sums, which the host is left to add */
    bool leaves_uploads; /* the computation reads something from the host that is not among the buffers */
    int likelihood;
} Match;

typedef struct Matches {
    Match *items; /* the likeliest first */
    size_t count;
} Matches;

/* matches.c. Returns the problems that a computation may be solving. Sizes and parameters are sought among
 * the numbers in `search`, the launches' arguments and the arrays' lengths. */
Matches matches_find(ProblemSearch search, const Recording *recording, const Computation *computation);
/* Whether the two were uploaded from one host array, which held the same data both times. */
bool arrays_are_twins(const PbForms *forms, const RecordedArray *a, const RecordedArray *b);
/* The type of an array's elements: the buffer's, unless a kernel's parameter says otherwise. */
PbType array_type(const PbForms *forms, const RecordedArray *array, const PbBuffer *buffer);

#endif
