/* Where the wrong elements of an output lie, and what kind they are. */
#ifndef RUN_WORKER_SURVEY_H
#define RUN_WORKER_SURVEY_H

#include "bench/run/worker/compare.h"

/* The output of a second launch that differed only in its poison. `got` may be NULL. */
typedef struct SecondLook {
    const void *got;
    int poison;
} SecondLook;

typedef struct Survey {
    int64_t wrong, total; /* `total` leaves out a border that is not compared */
    int64_t unwritten, not_finite;
    PbDim3 low, high; /* the box around the wrong elements */
    int64_t deepest;  /* the greatest output_depth among them */
    bool at_far_ends; /* each lies in a trailing run of wholly wrong columns, rows or planes ... */
    PbDim3 far;       /* ... and those runs start here */
    bool transposed;
} Survey;

Survey survey_output(const Output *output, int poison, SecondLook second, ErrorMap *map);

/* "row 3, column 70": the caller's to free. */
char *survey_describe_position(const Output *output, int64_t index);

#endif
