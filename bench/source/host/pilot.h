/* A pilot calls an entry function at two small sizes in each way that its file may mean, to see which way
 * gives the right answer. It only chooses: the verdict comes from the worker, which checks the chosen way at
 * many sizes. */
#ifndef HOST_PILOT_H
#define HOST_PILOT_H

#include "bench/source/host/problems.h"

#define BINDING_SYMBOL "pb_binding"

enum { MAX_ATTEMPTS = 160, MAX_PILOT_KERNELS = 16, LARGEST_EXACT_FLOAT = 1 << 24 };

typedef struct Attempt {
    int binding; /* the value of the module's variable BINDING_SYMBOL */
    ProblemChoice choice;
    /* The elements that a bare kernel's block covers, so that the problem can span several blocks; else 0. */
    int64_t tile;
    bool is_one_block; /* one block must do all of it */
} Attempt;

typedef struct PilotRequest {
    const char *module;
    const PbWorkload *workload;
    const Attempt *attempts; /* the likeliest first */
    size_t count;
    bool is_bare_kernel;
    const int64_t *own_size; /* the size at which the file's `main` is right, or NULL */
    bool may_round_size;     /* it has code such as `ceil(n / 256.0f)` */
} PilotRequest;

typedef enum PilotScore {
    RIGHT_NOWHERE,
    RIGHT_BUT_OVERRUNS, /* at whole tiles, it also writes past the end of a buffer */
    RIGHT_AT_WHOLE_TILES,
    RIGHT_AT_BOTH
} PilotScore;

typedef struct PilotOutcome {
    size_t chosen; /* the first of the attempts with the best score */
    PilotScore score;
    bool needs_gpu; /* it makes a call that the CPU device lacks */

    /* The members below come from calls at ever larger sizes, in which launches are noted but not run. */
    char kernels[MAX_PILOT_KERNELS][96];
    int kernel_count;
    bool has_steps; /* one call makes several launches */
    /* The value of each size at which the grid stops growing or becomes illegal, or 0. */
    int64_t capped_from[PB_MAX_SIZES];
    bool fails_at_cap;      /* at such a size the call fails, and its grid does not merely stop growing */
    int64_t declines_above; /* the largest first size that the function accepts, or 0 if it accepts all */
    bool rounds_size;       /* its grid lacks a block just past LARGEST_EXACT_FLOAT */
} PilotOutcome;

/* Returns false only if the machine is at fault. */
bool pilot_run(const PilotRequest *request, PilotOutcome *outcome, Error *error);

#endif
