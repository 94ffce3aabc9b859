/* What is to be run: variants, grouped by the problem on which they are ranked against each other. */
#ifndef MODEL_CASE_H
#define MODEL_CASE_H

#include "bench/base/text.h"
#include "kernels/workload.h"

#include <cJSON.h>

typedef enum CacheMode { CACHE_COLD, CACHE_WARM } CacheMode;

extern const char *const cache_mode_names[]; /* It ends with NULL, like every list of names in the model. */

/* How the cases of a sweep are checked and timed. */
typedef struct Settings {
    CacheMode cache;
    int64_t seed;
    double precision; /* sampling stops when the median is known to this fraction of itself ... */
    double budget_s;  /* ... or when a case has had this long (0: the device's default) ... */
    int64_t min_samples, max_samples; /* ... but always within these */
    double timeout_s;                 /* The time limit of one launch, or 0 to derive it from the size. */
    double cpu_steps; /* the most work that the CPU device runs in full, or 0 for its usual limit */
    bool energy;      /* also measure joules a launch */
    char *input;      /* a picture to use in place of random pixels, or NULL */
    bool strict;      /* a warning of a race or of an unset read fails a user's kernel */
    bool save_output; /* keep the output picture */
} Settings;

Settings settings_default(void);
/* The most steps plus bytes of a case that the CPU device runs in full. `share` scales the usual limit. */
double settings_cpu_limit(const Settings *settings, double share);

/* A built-in kernel or a user's file. Every pointer is owned, and may be NULL. */
typedef struct Variant {
    char *name;
    char *symbol; /* The suffix of its PbKernel's symbol, pb_cuda_SYMBOL or pb_cpu_SYMBOL. */
    char *idea;
    char *when;
    unsigned flags; /* PB_OWN_BLOCK and so on */
    int tensor_passes;
    int rung; /* its row in the workload's table; -1 for a user's file */

    /* For a user's file. The config gives the first two, and bench/source fills in the rest. */
    char *source;           /* an absolute path */
    cJSON *options;         /* the whole entry of the config */
    cJSON *constants;       /* the value that each define has in this build, or NULL if there are none */
    char *compiler_options; /* for nvcc, with spaces between */
    char *module;           /* the shared object that holds its PbKernel */
    char *fingerprint;      /* changes whenever the built code might */
    char *compile_error;    /* set in place of `module` */
    char *notes;            /* lines for the user: the binding, the launch contract, what was left out */
    /* A command that checks this file again once `--block` is added, or NULL to use the config. */
    char *command;
} Variant;

Variant variant_from_table(const PbWorkload *workload, int row);
Variant variant_copy(const Variant *variant);
void variant_free(Variant *variant);

typedef struct Case {
    char *id;
    const Variant *variant;
    PbDim3 block;      /* zero if the variant picks its own */
    char *skip_reason; /* set if the config alone shows that it cannot run */
} Case;

/* The cases that share a workload, a problem and a cache mode. They share inputs and a reference too. */
typedef struct Group {
    char *id;
    const PbWorkload *workload;
    const cJSON *declaration; /* The workload's declaration in the config, or NULL for a built-in workload. */
    PbProblem problem;
    const Settings *settings;
    Case *cases;
    size_t case_count;
} Group;

/* A plan lists all the cases to run. It borrows its variants, settings and workloads from its config. */
typedef struct Plan {
    Group *groups;
    size_t group_count;
} Plan;

size_t plan_case_count(const Plan *plan);
/* Drops the cases that `keep` is false for, and the groups that this empties. */
void plan_retain(Plan *plan, bool (*keep)(const Group *, const Case *, void *), void *context);
void plan_free(Plan *plan);

/* "16x16x1" */
void text_add_dim3(Text *text, PbDim3 dim);
/* "76x62" */
void text_add_size(Text *text, const PbWorkload *workload, const PbProblem *problem);
/* "width=76 height=62" */
void text_add_named_size(Text *text, const PbWorkload *workload, const PbProblem *problem);
/* "3", "0.4" or "bf16" */
void text_add_value(Text *text, const PbParam *param, const PbValue *value);

/* "blur/76x62/radius=1,channels=1", and "blur/naive/76x62/radius=1,channels=1/16x16x1".
 * Both end in "/warm" in that mode. Stored results are matched by these, so they must never change. */
char *group_id(const Group *group);
char *case_id(const Group *group, const char *variant, PbDim3 block);

#endif
