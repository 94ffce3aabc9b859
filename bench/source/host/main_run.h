/* One run of a program's `main`, with its verdict. A program may need several: one that asks for numbers is
 * given some, and one that is too large is run again at a smaller size. */
#ifndef HOST_MAIN_RUN_H
#define HOST_MAIN_RUN_H

#include "bench/program/run.h"
#include "bench/source/host/examination.h"
#include "bench/source/host/recording.h"

/* What the program is started with. */
typedef struct Invocation {
    const char *module;
    Words arguments;
    const char *input, *input_name; /* as in ProgramRequest */
    /* Optional: returns the text of a file that is not there, or NULL to leave it missing. */
    const char *(*file_text)(const void *context, const char *path);
    const void *context;
    bool may_be_misread;  /* the input is a guess, on which the program may loop for ever */
    bool is_smaller;      /* the module is a copy with a smaller size */
    bool is_unwatched;    /* it is run for its values and its faults alone, which is several times quicker */
    bool runs_edges_only; /* only each launch's corner and edge blocks run, for their faults alone */
} Invocation;

typedef struct MainRun {
    Examination
        exam;       /* a copy of the caller's, with this run's verdict and notes. `exam.main` must be freed */
    bool has_begun; /* it got as far as a launch, or as a mistake */
    bool has_read_input; /* it read its standard input, or a text in place of a missing file */
    bool has_read_file, has_input_left, is_partly_run;
    bool lacks_file;
    bool outgrows_host;         /* its host code, or our reference, ran out of memory or of time */
    bool is_slow;               /* it and its judging took so long that other numbers are not worth trying */
    double seconds;             /* of its run alone */
    FindingKind failure;        /* the finding that it is blamed for, or FINDING_KIND_COUNT */
    bool has_overfull_blocks;   /* a launch had too many threads in a block, and it never noticed */
    int64_t overfull_block;     /* the threads of that block, if the grid had no other; else 0 */
    int64_t largest_block;      /* the most threads in a block of any launch of several blocks */
    int64_t largest_grid;       /* the most blocks of any launch */
    int64_t first_grid;         /* the blocks of the first launch that has several, or 0 */
    const char *faulted_kernel; /* the first kernel that made an invalid access, or NULL */
    bool overruns_block;        /* its host code went past the end of a block from malloc */
    bool has_wrong_values;
    bool lacks_definition;       /* it could not be loaded, as it uses something that it does not define */
    int64_t lengths[MAX_ARRAYS]; /* the elements of each device array, or 0 */
    uint32_t largest_words[MAX_ARRAYS]; /* as in RecordedArray */
    int64_t launches;
    int launch_sites; /* the different launches that it has in its source */
    PbOwnVerdict own; /* on its decisive result, if that was judged during the run */
} MainRun;

/* main_run.c. Returns false only if the machine is at fault. */
bool main_run(const Examination *exam, const Invocation *invocation, MainRun *run, Error *error);
bool main_run_has_length(const MainRun *run, int64_t length);
/* Whether the program took `side` for a side of some array, whose other sides are that too, or are `other`.
 */
bool main_run_has_side(const MainRun *run, int64_t side, int64_t other);
bool main_run_fails(const MainRun *run);
bool main_run_is_too_large(const MainRun *run);
bool main_takes_arguments(const Unit *unit);
/* Frees `*run`, and puts `*other` in its place. */
void main_run_replace(MainRun *run, const MainRun *other);

/* supplied.c. Runs the program, with numbers for the arguments and the standard input that it turns out to
 * need.
 */
bool main_run_supplied(const Examination *exam, const char *module, MainRun *run, Error *error);

/* A program may have a default size, as in `n = argc > 1 ? atoi(argv[1]) : 1 << 28`. This replaces `run` by
 * one with arguments if that one fails, or if only that one has a verdict. */
bool main_run_with_arguments(const Examination *exam, const char *module, MainRun *run, Error *error);

/* supplied_sparse.c. Replaces `run`, which needs a matrix or a graph, by a run on the first of the workload's
 * texts that the program reads as it is meant. */
bool main_run_on_sparse_texts(const Examination *exam, Invocation invocation, MainRun *run, Error *error);

/* smaller.c. If `run` was too large for its values to be judged, this may replace it by a smaller one. */
bool main_run_smaller(const Examination *exam, MainRun *run, Error *error);
/* If `run` is right at a fixed size that fills all of its blocks, this may replace it by one at a size that
 * does not, at which a kernel that is only a step lacks its bounds test. */
bool main_run_ragged(const Examination *exam, MainRun *run, Error *error);

typedef struct MainTrial {
    Examination *exam;
    const PbForms *forms;
    const Invocation *invocation;
    ProgramRequest request;
    Recorder recorder;
    const Recording *recording;
    bool has_other_size; /* we chose its size, or may have */
    bool is_too_large;   /* main_judge_values could not run it again in full */
} MainTrial;

/* main_values.c. Sets the verdict in `trial->exam`, or notes why there is none. */
void main_judge_values(MainTrial *trial);
/* own_verdict.c. Does the same for a workload whose forms have `judge_own_result`. */
void main_take_own_result(const MainTrial *trial);
/* short_grid.c. Returns true, with the verdict in `trial->exam`, if a launch has far too few threads. */
bool main_blames_short_grid(const MainTrial *trial);

#endif
