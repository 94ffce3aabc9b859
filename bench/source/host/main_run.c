/* Runs `main` once, checks every CUDA call and launch, and then has its values judged. */
#include "bench/source/host/main_run.h"

#include "bench/model/launch.h"
#include "bench/run/worker/host_code.h"
#include "bench/source/host/calls.h"
#include "bench/source/host/own_results.h"
#include "bench/source/host/transfers.h"
#include "bench/source/infer/probe.h"
#include "reference/numbers.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

enum {
    MAIN_SECONDS = 60,
    SLOW_SECONDS = 20,
    GUESS_SECONDS = 15,
    READING_SECONDS = 1,
    AFTER_CRASH_SECONDS = 2,
    OUTPUT_BYTES = 64 << 20
};
static const double LAUNCH_SECONDS = 4, ALL_LAUNCHES_SECONDS = 12, EDGE_SECONDS = 1e-3;

/* A program that misreads its input may never come to the end of it. The timer kills it, unless the recorder
 * sees the device used first. */
static void limit_reading(Recorder *recorder) {
    recorder->has_timer = recorder->recording->array_count == 0;
    if (recorder->has_timer)
        setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = READING_SECONDS}, NULL);
}

static void record_in(void *context, void *shared) {
    MainTrial *trial = context;
    trial->recorder.recording = shared;
    if (trial->invocation->may_be_misread)
        limit_reading(&trial->recorder);
}

static const char *parameter_name(const void *context, const char *kernel, int position) {
    const Examination *exam = context;
    for (const Inference *it = exam->inferences; it < exam->inferences + exam->inference_count; it++)
        for (size_t i = 0; text_equal(it->name, kernel) && i < it->trace.argument_count; i++)
            if (it->trace.arguments[i].position == position)
                return it->trace.arguments[i].member;
    return "";
}

static void judge_what_is_left(void *context, void *shared, const RuntimeReport *report) {
    (void)shared;
    /* After a crash inside malloc, the next allocation would wait for the heap's lock for ever. */
    const Finding *failure = runtime_first(report, SEVERITY_FAILURE);
    if (failure && failure->kind == FINDING_HOST_CRASH)
        alarm(AFTER_CRASH_SECONDS);
    own_results_judge_all(&((MainTrial *)context)->recorder, ~(ArraySet)0);
}

/* A file such as offsets.bin gets the text's numbers as 32-bit integers. */
static FILE *open_missing(void *context, const char *path, const char *mode) {
    (void)mode;
    MainTrial *trial = context;
    const Invocation *invocation = trial->invocation;
    const char *text = invocation->file_text ? invocation->file_text(invocation->context, path) : NULL;
    FILE *file = text ? fdopen(memfd_create("input", MFD_CLOEXEC), "w+") : NULL;
    if (trial->recorder.recording && trial->forms->needs_its_launch) {
        trial->recorder.recording->reads_stand_in |= file != NULL;
        limit_reading(&trial->recorder);
    }
    if (!file)
        return NULL;
    for (char *end; text_ends_with(path, ".bin") && *text; text = end + strspn(end, " \n")) {
        const int32_t number = (int32_t)strtol(text, &end, 10);
        if (end == text)
            break;
        fwrite(&number, sizeof number, 1, file);
    }
    fputs(text, file);
    fseek(file, 0, SEEK_SET);
    return file;
}

static void note_launches(Result *result, const RuntimeReport *report) {
    for (const LaunchRow *row = report->rows;
         row < report->rows + report->row_count && row < report->rows + 4; row++) {
        Text text = {0};
        text_add(&text, "Launch: %s at %s:%d, grid ", row->kernel, row->file, row->line);
        text_add_dim3(&text, row->grid);
        text_add(&text, ", block ");
        text_add_dim3(&text, row->block);
        if (row->launches > 1)
            text_add(&text, ", %" PRId64 " times", row->launches);
        result_add_note(result, "%s", text.data);
        text_free(&text);
    }
}

bool main_takes_arguments(const Unit *unit) {
    const Declaration *main = host_function_named(unit, "main");
    const Span vector = main ? parameter_at(main, 1) : (Span){0};
    for (const Token *token = vector.begin; token < vector.end; token++)
        if (token->kind == TOKEN_WORD && !is_any(token, "char const") && span_find(main->body, token->text))
            return true;
    return false;
}

/* A program that goes on after `stbi_load` has failed copies from a null pointer, and sizes its grid by
 * rubbish. */
static bool follows_from_missing_file(const MainTrial *trial, const RuntimeReport *report,
                                      const Finding *failure) {
    PbMessage why;
    if (!failure || trial->recording->launch_count > 0 || failure->kind == FINDING_HOST_POINTER ||
        failure->kind == FINDING_DEVICE_POINTER)
        return false;
    if (report->launches == 0)
        return report->lacks_file;
    return unit_reads_files(trial->exam->unit) &&
           (pb_volume(report->rows[0].grid) == 0 || !launch_check_grid(report->rows[0].grid, &why) ||
            (report->lacks_file && failure->kind != FINDING_LAUNCH));
}

/* A program that lacks its arguments or its input stops or crashes before it uses the device. */
static bool never_began(const MainTrial *trial, const MainRun *run, const RuntimeReport *report,
                        const Finding *failure) {
    const bool may_lack_file = unit_reads_files(trial->exam->unit);
    if (!run->has_read_input && follows_from_missing_file(trial, report, failure))
        return true;
    if (report->launches > 0)
        return false;
    if (!failure)
        return trial->recording->download_count == 0;
    /* A count that a missing file left unset may overrun a fixed array, but hardly a block that was sized by
     * it. */
    if (failure->overrun != OVERRUN_NONE)
        return trial->has_other_size || (may_lack_file && failure->overrun == OVERRUN_ARRAY);
    return failure->kind >= FINDING_HOST_ASSERT || trial->recording->array_count == 0;
}

/* Whether every array holds integers. No rounding can then make a right program fail its own test. */
static bool is_exact(const Recording *recording) {
    bool is_exact = true;
    for (const RecordedArray *it = recording->arrays; it < recording->arrays + recording->array_count; it++)
        is_exact &= !it->is_real && it->element_bytes >= (int)sizeof(int);
    return is_exact;
}

/* Whether the device never held any data. A kernel that reads unset memory then has nothing else to work on.
 */
static bool has_no_data(const Recording *recording) {
    bool has_none = true;
    for (const RecordedArray *it = recording->arrays; it < recording->arrays + recording->array_count; it++)
        has_none &= !it->is_set && !it->is_changed && !it->is_managed && it->uploaded_bytes == 0;
    return has_none;
}

static const Finding *first_failure(const Examination *exam, const Recording *recording,
                                    const RuntimeReport *report) {
    const Finding *failure = runtime_first(report, SEVERITY_FAILURE),
                  *warning = runtime_first(report, SEVERITY_WARNING);
    for (const Finding *it = report->findings; it < report->findings + report->finding_count && !failure;
         it++)
        if (it->kind == FINDING_LAUNCH || (it->kind == FINDING_UNWRITTEN && report->launches == 0) ||
            (it->kind == FINDING_UNSET && has_no_data(recording)) ||
            (exam->sweep->settings.strict && it == warning && it->kind != FINDING_PARTLY_RUN))
            failure = it;
    return failure;
}

static void blame_run(MainRun *run, const RuntimeReport *report, const Finding *failure) {
    result_blame_finding(&run->exam.main, failure, NULL);
    run->failure = failure->kind;
    run->overruns_block = failure->overrun == OVERRUN_BLOCK;
    for (const LaunchRow *row = report->rows + report->row_count; row-- > report->rows;)
        if (row->faulted > 0)
            run->faulted_kernel = arena_format(run->exam.unit->arena, "%s", row->kernel);
    for (const LaunchRow *row = report->rows; row < report->rows + report->row_count; row++)
        if (failure->kind == FINDING_LAUNCH && failure->severity == SEVERITY_FAILURE &&
            pb_volume(row->block) > MAX_THREADS) {
            run->has_overfull_blocks = true;
            if (pb_volume(row->grid) == 1)
                run->overfull_block = pb_volume(row->block);
        }
}

/* A crash on a text that we made up is no verdict, but it may be the program's own test that calls `abort()`.
 */
static bool aborts_on_wrong_values(MainTrial *trial, MainRun *run, const Finding *failure) {
    if (failure->kind != FINDING_HOST_CRASH || trial->recording->launch_count == 0)
        return false;
    main_judge_values(trial);
    return run->has_wrong_values = status_is_failure(trial->exam->main.status);
}

/* The last pass of a sort or a search may have nothing to do, and so no blocks. That is an error, but it does
 * no harm unless the program gives up. */
static bool is_right_despite_empty_grid(MainTrial *trial, const RuntimeReport *report,
                                        const Finding *failure) {
    bool may_be_harmless = trial->forms->iterates && failure->kind == FINDING_LAUNCH &&
                           failure->severity == SEVERITY_WARNING && report->exit_status == 0 &&
                           !trial->exam->sweep->settings.strict;
    for (const LaunchRow *row = report->rows; row < report->rows + report->row_count; row++)
        may_be_harmless &= row->refused == row->empty && row->refused < row->launches;
    if (!may_be_harmless)
        return false;
    const size_t untested_count = trial->exam->untested_count;
    main_judge_values(trial);
    if (trial->exam->main.status == STATUS_OK)
        return true;
    trial->exam->untested_count = untested_count;
    result_free(&trial->exam->main);
    trial->exam->main = result_blank();
    return false;
}

/* Whether a program that was stopped is large, and not hung. Making its data may have taken so long that its
 * first launch had only just begun. */
static bool was_slow_on_the_host(const MainTrial *trial, const RuntimeReport *report) {
    if (report->running_row)
        return report->launches == 1 &&
               now_seconds() - trial->recording->latest_launch_time < 2 * LAUNCH_SECONDS;
    return report->partly_run || report->launches == 0;
}

static void settle(MainTrial *trial, MainRun *run, const RuntimeReport *report) {
    Examination *exam = trial->exam;
    const Finding *failure = first_failure(exam, trial->recording, report),
                  *lack = runtime_first(report, SEVERITY_NO_VERDICT);
    /* A failed `assert` in host code may be too strict, so we judge the values ourselves below. */
    const bool is_own_test = failure && failure->kind == FINDING_HOST_ASSERT;
    const bool is_only_slow = failure && failure->kind == FINDING_HANG && was_slow_on_the_host(trial, report);
    run->has_begun = true;
    /* A program may print all of its input before it launches anything. */
    const bool floods_first =
        failure && failure->kind == FINDING_FLOOD && report->launches == 0 && !run->has_read_input;
    run->outgrows_host = is_only_slow || report->lacks_memory || floods_first;
    if (lack && !failure) {
        run->lacks_definition = report->lacks_definition;
        note_untested(exam, "`main` was not run to its end. %s", lack->message);
    } else if (is_only_slow) {
        note_untested(exam, "`main` was stopped after %d s in its host code, which is no verdict.",
                      MAIN_SECONDS);
    } else if (never_began(trial, run, report, failure)) {
        run->has_begun = false;
        note_untested(
            exam,
            "`main` ends before it launches anything, perhaps for lack of arguments or an input file; `pmpp-bench exec` can pass them.");
    } else if (report->launches == 0 && trial->recording->download_count > 0 &&
               !(failure &&
                 (failure->kind == FINDING_HOST_POINTER || failure->kind == FINDING_DEVICE_POINTER))) {
        run->failure = FINDING_UNWRITTEN;
        result_set_status(&exam->main, STATUS_WRONG,
                          "`main` copies a result back at line %d, but never launches a kernel",
                          trial->recording->downloads[0].line);
        text_set(&exam->main.diagnosis.pattern, "never_launched");
        text_set(&exam->main.diagnosis.hint,
                 "Launch the kernel between the copies: kernel<<<grid, block>>>(...).");
    } else if (failure && !is_own_test && !is_right_despite_empty_grid(trial, report, failure) &&
               !(trial->invocation->may_be_misread && aborts_on_wrong_values(trial, run, failure))) {
        blame_run(run, report, failure);
    } else if (!run->has_wrong_values && exam->main.status != STATUS_OK &&
               !trial->invocation->runs_edges_only) {
        main_judge_values(trial);
        run->has_wrong_values = status_is_failure(exam->main.status);
        run->outgrows_host |= trial->is_too_large;
    }
    if (exam->main.status == STATUS_OK && is_own_test && is_exact(trial->recording) &&
        !unit_reads_files(exam->unit)) {
        result_free(&exam->main);
        exam->main = result_blank();
        blame_run(run, report, failure);
        text_set(
            &exam->main.diagnosis.hint,
            "The kernels are right on our inputs, and integers are never rounded. So look at the program's own data and test, and for host memory that is used before it is set.");
    }
    if (exam->main.status == STATUS_OK && (is_own_test || report->exit_status != 0) && !report->partly_run)
        result_add_note(&exam->main,
                        "Note: On its own data it ends with a failure, so look at its own test.");
    /* A `main` with no verdict gets no row, so its warning would otherwise be lost. */
    const Finding *warning = runtime_first(report, SEVERITY_WARNING);
    if (exam->main.status == STATUS_SKIPPED && warning &&
        (warning->kind == FINDING_UNSET || warning->kind == FINDING_RACE))
        note_untested(exam, "`main` has a warning: %s", warning->message);
    note_launches(&exam->main, report);
    result_note_warnings(&exam->main, report);
}

bool main_run(const Examination *exam, const Invocation *invocation, MainRun *run, Error *error) {
    *run = (MainRun){*exam, .failure = FINDING_KIND_COUNT};
    run->exam.main = result_blank();
    run->exam.main.status = STATUS_SKIPPED;
    MainTrial trial = {
        .exam = &run->exam, .forms = pb_forms_of(exam->sweep->workload), .invocation = invocation};
    trial.recorder.parameter_name = parameter_name;
    trial.recorder.context = exam;
    trial.recorder.judged_as = trial.forms->judge_own_result ? exam->sweep->workload : NULL;
    trial.recorder.may_skip_repeats = !trial.forms->iterates;
    const RuntimeObserver observer = recorder_observer(&trial.recorder);
    /* `getline(&line, &room, file)` has the C library grow a block of the program's. */
    const bool library_keeps_off =
        !span_find(tokens_span(exam->unit->tokens), "getline getdelim reallocarray");
    /* A size that we chose to be long shows nothing if it is cut short. */
    const double patience = invocation->is_unwatched ? 3 : 1;
    trial.request = (ProgramRequest){
        .module = invocation->module,
        .source = exam->unit->reading.path,
        .arguments = &invocation->arguments,
        .input = invocation->input,
        .input_name = invocation->input_name,
        .seconds = invocation->may_be_misread ? GUESS_SECONDS : MAIN_SECONDS,
        .output_bytes = OUTPUT_BYTES,
        .runtime = {.observer = &observer,
                    .needs_inputs = true,
                    .unchecked = invocation->is_unwatched,
                    .checks_small_launches = trial.forms->section && !invocation->runs_edges_only,
                    .spoils_host_memory = true,
                    .guards_host_memory = library_keeps_off,
                    .addresses_ignore_values = trial.forms->addresses_ignore_values,
                    .repeats_seeds = true,
                    .empty_grids_warn = trial.forms->iterates,
                    .open_missing = open_missing,
                    .files_context = &trial,
                    .launch_seconds = invocation->runs_edges_only ? EDGE_SECONDS : patience * LAUNCH_SECONDS,
                    .total_seconds = patience * ALL_LAUNCHES_SECONDS},
        .result_bytes = sizeof(Recording),
        .before = record_in,
        .after = judge_what_is_left,
        .context = &trial};
    ProgramOutcome outcome;
    const double start = now_seconds();
    const bool ran = program_run(&trial.request, &outcome, error);
    const Recording *recording = trial.recording = outcome.result;
    if (ran) {
        /* A `getchar()` after the last launch only keeps a window open. */
        run->has_read_input =
            recording->launch_count > 0 ? recording->reads_input_first : outcome.has_read_input;
        run->has_read_file = recording->reads_stand_in;
        run->has_read_input |= run->has_read_file;
        run->launches = outcome.report->launches;
        run->launch_sites = outcome.report->row_count;
        for (const RecordedLaunch *it = recording->launches;
             it < recording->launches + recording->launch_count; it++) {
            run->largest_grid = pb_max(run->largest_grid, it->blocks);
            if (it->blocks <= 1)
                continue;
            run->largest_block = pb_max(run->largest_block, pb_volume(it->block));
            run->first_grid = run->first_grid > 0 ? run->first_grid : it->blocks;
        }
        run->lacks_file = outcome.report->lacks_file;
        run->own = own_results_decisive(recording)->verdict;
        trial.recorder.recording = NULL; /* later runs have recorders of their own */
        trial.has_other_size =
            invocation->is_smaller || invocation->arguments.count > 0 || run->has_read_input;
        run->seconds = outcome.seconds;
        run->has_input_left = outcome.has_input_left;
        run->is_partly_run = outcome.report->partly_run;
        for (int i = 0; i < recording->array_count && i < MAX_ARRAYS; i++) {
            const RecordedArray *array = &recording->arrays[i];
            run->largest_words[i] = array->largest_word;
            run->lengths[i] = array->bytes / element_bytes_of(array);
        }
        /* A kernel may loop for ever on our inputs, so the runs that judge values get time in proportion to
         * this one. */
        trial.request.seconds = fmin(MAIN_SECONDS, SLOW_SECONDS + 10 * outcome.seconds);
        settle(&trial, run, outcome.report);
        run->is_slow = now_seconds() - start > SLOW_SECONDS;
    }
    program_outcome_free(&outcome);
    return ran;
}

bool main_run_has_length(const MainRun *run, int64_t length) {
    for (int i = 0; i < MAX_ARRAYS; i++)
        if (run->lengths[i] == length)
            return true;
    return false;
}

bool main_run_fails(const MainRun *run) {
    return status_is_failure(run->exam.main.status);
}

bool main_run_has_side(const MainRun *run, int64_t side, int64_t other) {
    bool has = main_run_has_length(run, side) || main_run_has_length(run, side + 1);
    for (int64_t channels = 1; channels <= 4; channels++)
        has |= main_run_has_length(run, channels * side * side) ||
               main_run_has_length(run, channels * side * other);
    return has || main_run_has_length(run, side * side * side) ||
           main_run_has_length(run, side * other * other);
}

/* A program that prints a line for each element may flood only because it is large. */
bool main_run_is_too_large(const MainRun *run) {
    return ((run->is_partly_run || run->outgrows_host) && run->exam.main.status == STATUS_SKIPPED) ||
           run->failure == FINDING_FLOOD;
}

void main_run_replace(MainRun *run, const MainRun *other) {
    result_free(&run->exam.main);
    *run = *other;
}
