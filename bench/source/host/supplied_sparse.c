/* Runs a program that reads a graph or a sparse matrix, from its standard input or from a file that is not
 * there. Nothing says in what form, so each usual one is tried. A run counts only if the arrays that reach
 * the device show that the program understood the text. */
#include "bench/base/file.h"
#include "bench/source/host/main_run.h"
#include "bench/source/host/sparse_texts.h"
#include "bench/source/infer/probe.h"
#include "bench/source/infer/steps.h"

#include <stdlib.h>

/* The first is more than the number that any argument gets, which may be a vertex. The second is that number,
 * which may be the size. The others suit arrays such as `int a[10][10]`. */
static const int small_sizes[] = {45, 32, 8, 3};
/* The long size is no multiple of a block, and is more than one block can hold. */
enum { LONG_SIZE = 1100, TRYING_SECONDS = 30, ENDLESS_LAUNCHES = 20000 };

typedef struct TextTrial {
    const Examination *exam;
    Invocation invocation;
    SparseSample sample;
    const PbInputText *form;
    int base;
} TextTrial;

static const char *file_text(const void *context, const char *path) {
    const TextTrial *trial = context;
    for (const PbInputText *it = trial->form; it->file_words; it++)
        if (name_has(path_name(path), it->file_words))
            return sparse_text(trial->exam->unit->arena, &trial->sample, it->pattern, 0);
    return trial->form->file_words ? NULL : trial->invocation.input;
}

static bool run_trial(TextTrial *trial, MainRun *run, Error *error) {
    Invocation *invocation = &trial->invocation;
    invocation->input =
        sparse_text(trial->exam->unit->arena, &trial->sample, trial->form->pattern, trial->base);
    invocation->file_text = file_text;
    invocation->context = trial;
    invocation->may_be_misread = true;
    const bool ran = main_run(trial->exam, invocation, run, error);
    run->exam.main_was_supplied = true;
    result_add_note(&run->exam.main, "Note: `main` was given %s, with %s=%d, %s.", trial->form->description,
                    trial->exam->sweep->workload->size_keys[0], trial->sample.rows,
                    run->has_read_file ? "in place of a file that is not there" : "on its standard input");
    return ran;
}

/* Whether the program uploaded offsets and targets that stay within the first sample. */
static bool has_sound_lists(const TextTrial *trial, const MainRun *run) {
    const int64_t rows = trial->sample.rows, entries = trial->sample.entries;
    bool has_offsets = false, has_targets = false;
    for (int i = 0; i < MAX_ARRAYS; i++) {
        has_offsets |= run->lengths[i] == rows + 1 && run->largest_words[i] == entries;
        has_targets |= run->lengths[i] == entries && run->largest_words[i] == rows - 1;
    }
    return has_offsets && has_targets && rows == small_sizes[0];
}

/* A graph's arrays may have spare vertices, and each edge may be stored again in reverse. */
static bool has_understood(const TextTrial *trial, const MainRun *run) {
    const int64_t rows = trial->sample.rows, entries = trial->sample.entries;
    if (run->own.size > 0)
        return run->own.size >= rows && run->own.spread * entries == trial->sample.spread * run->own.entries;
    const PbProblem *judged = &run->exam.main_problem;
    if (judged->counted)
        return judged->size[0] == rows && judged->count[0] >= entries && judged->count[0] <= rows * rows;
    return (main_run_has_length(run, rows) || has_sound_lists(trial, run)) &&
           (main_run_has_length(run, entries) || main_run_has_length(run, 2 * entries));
}

/* Unless the structure is known to be sound, a kernel's fault may come from indices that were misread. So may
 * a search's race or unset value, but a product has those whatever its indices are. */
static bool is_own_failure(const TextTrial *trial, const MainRun *run) {
    const bool is_search = pb_forms_of(run->exam.sweep->workload)->iterates;
    if (run->failure == FINDING_KERNEL_FAULT || run->failure == FINDING_UNSET || run->failure == FINDING_RACE)
        return is_search ? run->own.size > 0 || has_sound_lists(trial, run)
                         : run->failure != FINDING_KERNEL_FAULT;
    return run->has_wrong_values || run->failure < FINDING_RACE ||
           (run->failure == FINDING_HANG && run->launches > ENDLESS_LAUNCHES);
}

/* Tries each form at one size, until one gives a verdict. If none does, the first run that understood its
 * text stands. `*chosen` keeps a NULL form if there is none. */
static bool try_forms(TextTrial trial, double deadline, TextTrial *chosen, MainRun *run, Error *error) {
    const PbInputText *forms = pb_forms_of(trial.exam->sweep->workload)->input_texts;
    for (trial.form = forms; trial.form->pattern && now_seconds() < deadline; trial.form++) {
        if (trial.form > forms && trial.form[-1].file_words)
            continue;
        for (trial.base = 0; trial.base <= trial.form->may_count_from_one; trial.base++) {
            MainRun other;
            const bool ran = run_trial(&trial, &other, error);
            const bool has_verdict = other.exam.main.status == STATUS_OK || is_own_failure(&trial, &other),
                       is_unjudged = other.exam.main.status == STATUS_SKIPPED && other.has_begun;
            const bool counts =
                ran && has_understood(&trial, &other) && (has_verdict || (is_unjudged && !chosen->form));
            if (counts) {
                *chosen = trial;
                main_run_replace(run, &other);
            } else {
                result_free(&other.exam.main);
            }
            if (!ran || (counts && has_verdict))
                return ran;
        }
    }
    return true;
}

bool main_run_on_sparse_texts(const Examination *exam, Invocation invocation, MainRun *run, Error *error) {
    const double deadline = now_seconds() + TRYING_SECONDS;
    TextTrial chosen = {0};
    for (int i = 0; i < PB_COUNT(small_sizes) && !chosen.form; i++) {
        const TextTrial trial = {exam, invocation, sparse_sample(exam->unit->arena, small_sizes[i]), NULL, 0};
        if (!try_forms(trial, deadline, &chosen, run, error))
            return false;
    }
    if (!chosen.form || run->exam.main.status != STATUS_OK)
        return true;
    /* The form is now known to be right, so any failure of a kernel counts. */
    MainRun other;
    const Words arguments = chosen.invocation.arguments;
    Words longer = {0};
    for (size_t i = 0; i < arguments.count; i++) /* the first may be the size */
        if (i == 0 && strtol(arguments.items[i], NULL, 10) == chosen.sample.rows)
            words_add(&longer, "%d", LONG_SIZE);
        else
            words_add(&longer, "%s", arguments.items[i]);
    /* Several blocks, each with a thread for every row, are none of the book's one-block forms. */
    const bool block_follows_size = run->largest_block == chosen.sample.rows;
    chosen.invocation.arguments = longer;
    chosen.sample = sparse_sample(exam->unit->arena, LONG_SIZE);
    const bool ran = run_trial(&chosen, &other, error);
    words_free(&longer);
    if (other.overfull_block > 0 && !block_follows_size)
        result_add_note(&run->exam.main, "Note: It launches one block, and so is right only for %s up to %d.",
                        exam->sweep->workload->size_keys[0], MAX_THREADS);
    const bool has_failed =
        other.has_wrong_values || (other.failure >= FINDING_KERNEL_FAULT && other.failure <= FINDING_UNSET);
    if (ran && ((has_failed && has_understood(&chosen, &other)) ||
                (block_follows_size && other.has_overfull_blocks)))
        main_run_replace(run, &other);
    else
        result_free(&other.exam.main);
    return ran;
}
