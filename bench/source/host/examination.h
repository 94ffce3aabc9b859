/* Runs a file's `main` and its entry functions on the CPU device, and holds what was observed. */
#ifndef HOST_EXAMINATION_H
#define HOST_EXAMINATION_H

#include "bench/model/result.h"
#include "bench/source/host/entry.h"

/* A kernel that host code was seen to launch. */
typedef struct LaunchedKernel {
    const char *name;   /* as it is written in the launch */
    const char *caller; /* "main", or an entry function */
    bool is_step;       /* it does only part of the job */
    bool is_by_main;
    OwnLaunch own;
    bool is_overwritten; /* another kernel writes the output again before it is copied back */
} LaunchedKernel;

typedef struct ExaminedEntry {
    const char *name;
    bool is_named;
    const Inference *kernel; /* this and the next two are as in Entry */
    OwnLaunch observed;
    OwnSize own_size;
    bool is_step;            /* as in Entry */
    Binding binding;         /* the binding and the parameter values that the pilot chose */
    const char *description; /* the related problem that it solves, or NULL */
    PilotOutcome pilot;
    const char *question;        /* why it cannot be called, or NULL */
    const char *compile_error;   /* the compiler's messages, if it does not compile */
    const char *doubt;           /* why a failure would not prove it wrong, or NULL */
    bool takes_any_channels;     /* a kernel of the file loops over as many channels as it is told */
    bool has_filter_of_one_size; /* the filter's array has rows that suit the chosen radius alone */
    bool is_first_binding;
    bool is_version; /* a bare kernel that fails, and that is another version of one of the file's kernels */
    Unit *completed; /* the completed file, if it was built from that; or NULL */
    const char *not_built; /* why the CPU device could not build it, or NULL */
} ExaminedEntry;

typedef struct Examination {
    /* The caller sets the members from here to `inference_count`. */
    Unit *unit; /* the file, preprocessed for the CPU device */
    const Sweep *sweep;
    const Request *request;
    const Inference *inferences; /* one for each of the file's kernels */
    size_t inference_count;

    Unit *completed; /* the file with stand-ins and its siblings' definitions, or NULL if it lacks nothing */
    PbProblem problem;    /* the sweep's problem, with the parameters that the kernels fix */
    NamedNumber *numbers; /* the constants that the kernels use */
    size_t number_count;
    bool has_unusual_layout; /* a kernel lays out its data differently from the workload */

    Result main; /* `skipped` if `main` has no verdict */
    PbProblem main_problem;
    bool main_was_supplied; /* it ran on numbers that we made up, so it has no size of its own */
    bool main_is_one_block; /* it gives one block a thread for each element, whatever their number */
    bool nvcc_was_asked;    /* nvcc has already checked the whole file */
    ExaminedEntry *entries;
    size_t entry_count;
    ExaminedEntry *left_out; /* functions that are never right, and that may do another job or only a step */
    size_t left_out_count;
    /* The bare kernels' launches were found by trial, and replace the inferred ones. */
    bool has_tried_launches;
    ExaminedEntry *bare_kernels;
    size_t bare_kernel_count;
    LaunchedKernel *kernels;
    size_t kernel_count;
    const char **untested; /* sentences on what was left untested, and why */
    size_t untested_count;
} Examination;

/* Returns false only if the machine is at fault. The caller frees `exam->main`. */
bool host_examine(Examination *exam, Error *error);

/* How host code launched this kernel, or NULL. */
const LaunchedKernel *examination_launch_of(const Examination *exam, const Inference *inferred);

/* The rest of this header serves the steps of host_examine. */
typedef struct BuiltModule {
    char *path; /* NULL if the build failed, and `error` then says why */
    Error error;
} BuiltModule;

/* completion.c */
Unit *completion_read(const Examination *exam);
/* Returns the file joined with the `main` of a sibling that runs its kernels and no others, or NULL. */
Unit *completion_read_with_caller(const Examination *exam);
/* Moves an entry function, which is not yet bound, to the completed file if that adds to its code. */
void completion_apply(const Examination *exam, Entry *entry);
/* Returns the note that says what a function of the completed file was built with. */
const char *completion_describe(const Unit *unit, const char *function);
/* main.c */
bool main_examine(Examination *exam, const BuiltModule *module, Error *error);
/* Runs the `main` of a sibling, for a file that has none. */
bool main_examine_caller(Examination *exam, Error *error);
/* attempts.c */
extern const char layout_was_guessed[]; /* one of an ExaminedEntry's doubts */
bool entry_examine(const Examination *exam, const Entry *entry, const BuiltModule *module,
                   ExaminedEntry *examined, Error *error);
/* entries.c */
Entry *entries_find(Examination *exam, size_t *count);
bool entries_examine(Examination *exam, const Entry *entries, const BuiltModule *modules, size_t count,
                     Error *error);
/* Once the bare kernels are examined, each function that was left out gets a row after all, or a note. */
void entries_settle_left_out(Examination *exam);
/* bare_kernels.c */
Entry *bare_kernels_find(Examination *exam, size_t *count);
bool bare_kernels_examine(Examination *exam, const Entry *entries, const BuiltModule *modules, size_t count,
                          Error *error);

/* own_launch.c */
/* Binds a bare kernel to the problem and the launch of `main` alone. Returns false if that could not remove
 * the doubt about its failure. */
bool own_launch_bind(const Examination *exam, const ExaminedEntry *failed, Entry *entry);
/* Binds it to half of that problem with half of that block. Returns false if it has several blocks, or a
 * block that does not follow the size. */
bool own_launch_halve(Binding binding, Entry *entry);
/* Frees a launch that was right from the sizes of `main`. */
ExaminedEntry own_launch_at_any_size(const Entry *entry, ExaminedEntry repeated);

const char *whole_program_source(const Unit *unit);
void note_untested(Examination *exam, const char *format, ...) PRINTF_LIKE(2);
void note_launched(Examination *exam, LaunchedKernel kernel);

#endif
