/* A user's file, made into variants that are ready to compile. */
#ifndef SOURCE_DRAFT_H
#define SOURCE_DRAFT_H

#include "bench/base/process.h"
#include "bench/source/infer/fit.h"

/* In a prepared variant's options: the source of its kernel, for nvcc, with no adapter. */
#define KERNEL_ALONE_KEY "kernel_alone"

/* One file of one of the config's entries. */
typedef struct Submission {
    const Sweep *sweep;
    const Variant *entry;
    const Request *request;
    const char *path, *name;
    struct Draft *drafts;
    size_t draft_count;
} Submission;

typedef struct Draft {
    Sweep sweep;      /* of this one variant, at the sizes, parameters and blocks that it takes */
    char *source;     /* NULL if there is nothing to compile */
    char *as_written; /* to try if that does not compile, or NULL */
    Words as_written_flags;
    char *missing; /* the author's headers that were not found, or NULL */
} Draft;

/* Adds at least one draft. `arch` is 0 for the CPU device. */
void submission_draft(Submission *submission, int arch);
void draft_free(Draft *draft);

/* code.c. Sets the texts; or marks the variant as needing a GPU, or as not compiling. */
void draft_add_code(Draft *draft, const Fit *fit);

/* sweeps.c. A copy of the sweep with no variants; with a fit, narrowed to what that takes. */
Sweep sweep_for_fit(const Sweep *sweep, const Fit *fit);

bool has_built_in_variant(const Sweep *sweep);

/* choice.c. Fits the kernels that were asked for, or else those that do the workload's job.
 * With none, there is one fit that has only a question. `*left_out` names the others. */
Fit *choose_kernels(Unit *unit, const Submission *submission, size_t *count, const char **left_out);
/* The kernel's name, and its line if it shares that with another. */
const char *kernel_label(const Unit *unit, const Declaration *kernel);
size_t kernel_count(const Unit *unit);

#endif
