/* Judges each result that one run of `main` computes, and sums them up. */
#include "bench/source/host/calls.h"
#include "bench/source/host/main_run.h"
#include "bench/source/host/transfers.h"
#include "bench/source/host/values.h"
#include "bench/source/host/written_launch.h"
#include "bench/source/infer/steps.h"
#include "bench/source/module/copy.h"

enum { MOST_JUDGED = 8, MOST_TRIED = 24, MOST_FOLLOWED = 2, TRYING_SECONDS = 30, MANY_ELEMENTS = 32 };

typedef struct Judged {
    const Computation *computation;
    const Match *match; /* the match that was right, or else the likeliest; NULL if there was none */
    ValuesVerdict verdict;
    Result result;
    const char *layout_mistake;
    bool is_finished_by_host;
} Judged;

/* As in `sum += partial[i]`, `sum += value`, `sum = sum + partial[i]` or `next = sum + value`, and not in `i
 * += 2`. */
static bool adds_to_total(const Token *token) {
    if (!is_any(token, "+= ="))
        return false;
    const Span term = {token + 1, skip_until(token, ";")};
    if (is(token, "+="))
        return span_find(term, "[ *") || (term.begin->kind == TOKEN_WORD && is(term.end, ";"));
    return is(token + 2, "+") && (is(token - 1, token[1].text) ? span_find(term, "[") != NULL
                                                               : name_has(token[1].text, "sum total"));
}

/* Whether the host code may add up partial sums, as in `for (...) sum += partial[i];` */
static bool host_may_add(const Unit *unit) {
    for (size_t i = 0; i < unit->declarations.count; i++)
        if (is_host_function(&unit->declarations.items[i]))
            for (const Token *token = unit->declarations.items[i].body.begin;
                 token < unit->declarations.items[i].body.end; token++)
                if (is_any(token, "accumulate reduce") || adds_to_total(token))
                    return true;
    return false;
}

static Judged judge_output(const MainTrial *trial, const Computation *computation, bool follows_host) {
    const Examination *exam = trial->exam;
    const ProblemSearch search = {exam->unit->arena,
                                  exam->sweep,
                                  exam->problem,
                                  .numbers = exam->numbers,
                                  .number_count = exam->number_count,
                                  .unit = exam->unit};
    const Matches matches = matches_find(search, trial->recording, computation);
    ValuesTrial values = {trial->request, exam->sweep, trial->recording, computation,
                          .follows_host = follows_host};
    for (size_t i = 0; i < exam->inference_count; i++)
        values.turns_corner |= exam->inferences[i].turns_corner &&
                               text_starts_with(computation->launches[computation->launch_count - 1]->kernel,
                                                exam->inferences[i].name);
    values.request.before = NULL;
    values.request.after = NULL;
    values.request.result_bytes = 0;
    Judged judged = {computation, NULL, VALUES_UNJUDGED, result_blank(), NULL, follows_host};
    values.layout_mistake = &judged.layout_mistake;
    const double deadline = now_seconds() + TRYING_SECONDS;
    size_t i = 0;
    /* Where each launch builds on all of the one before, a few blocks of each show nothing. */
    if (computation->is_partly_run && trial->forms->iterates && matches.count > 0) {
        judged.match = matches.items;
        return judged;
    }
    for (; i < matches.count && i < (follows_host ? MOST_FOLLOWED : MOST_TRIED) && now_seconds() < deadline;
         i++) {
        const Match *match = &matches.items[i];
        if (match->host_adds && !host_may_add(exam->unit))
            continue;
        Result result = result_blank();
        const ValuesVerdict verdict = values_judge(&values, match, &result);
        /* A program that is right on many random elements means this problem, and not an easier one. */
        const bool is_meant =
            verdict >= VALUES_RIGHT_AT_EDGES ||
            (verdict == VALUES_DIFFER_FOR_SOME &&
             problem_elements(exam->sweep->workload, &match->choice.problem) >= MANY_ELEMENTS);
        /* A sparse match cannot be judged if its arrays hold no valid indices, so the next is tried. */
        const bool is_unsound = verdict == VALUES_UNJUDGED && match->choice.problem.counted;
        const bool is_kept = is_meant || (!judged.match && !is_unsound);
        result_free(is_kept ? &judged.result : &result);
        if (is_kept) {
            judged.match = match;
            judged.verdict = verdict;
            judged.result = result;
        }
        if (is_meant || (verdict == VALUES_UNJUDGED && !is_unsound))
            return judged;
    }
    if (i < matches.count && judged.verdict == VALUES_DIFFER)
        judged.verdict = VALUES_UNJUDGED;
    return judged;
}

/* A library's sort would hide what the kernels did, as when a program sorts its result to compare it. */
static bool calls_library_sort(const Unit *unit) {
    const Span all = tokens_span(unit->tokens);
    for (const Token *token = all.begin; token < all.end; token++)
        if (is_any(token, "sort stable_sort qsort") && is(token + 1, "(") &&
            !unit_declares(unit, token->text))
            return true;
    return false;
}

/* The kernels may sort or scan pieces, which the host then joins in place. That counts only if it is right.
 */
static Judged judge(const MainTrial *trial, const Computation *computation) {
    Judged judged = judge_output(trial, computation, false);
    if (judged.verdict != VALUES_DIFFER || !trial->forms->host_may_finish || computation->downloads != 1 ||
        calls_library_sort(trial->exam->unit))
        return judged;
    Judged finished = judge_output(trial, computation, true);
    const bool counts = finished.verdict == VALUES_RIGHT;
    result_free(counts ? &judged.result : &finished.result);
    return counts ? finished : judged;
}

/* Why wrong values may not be the program's fault, or NULL. */
static const char *doubt_about(const MainTrial *trial, const Judged *judged) {
    const Computation *computation = judged->computation;
    const Examination *exam = trial->exam;
    if (judged->verdict == VALUES_DIFFER_FOR_SOME)
        return NULL;
    bool names_another_job = true;
    for (size_t i = 0; i < computation->launch_count; i++)
        names_another_job &= !*computation->launches[i]->kernel ||
                             name_suits_workload(computation->launches[i]->kernel, exam->sweep->workload) < 0;
    if (names_another_job)
        return "its kernel's name says that it does another job";
    if (exam->has_unusual_layout)
        return "it lays out its data, or chooses its coefficients, in another way than the workload does";
    for (int i = 0; i < trial->recording->array_count; i++)
        if (computation->arrays & array_bit(i) && trial->recording->arrays[i].is_reused)
            return "it uses the same arrays for problems of several sizes";
    if (trial->forms->real_numbers && trial->recording->arrays[judged->match->array[0]].is_real)
        return "it counts real values, and the range that it expects is not known";
    if (judged->verdict == VALUES_UNWRITTEN)
        return NULL;
    if (judged->verdict == VALUES_IGNORED)
        return "it passes over all of our inputs and not its own, so it may expect another range of values; --param states that";
    if (judged->match->leaves_uploads)
        return "it uploads something that the workload has no buffer for";
    if (computation->repeats && !trial->forms->iterates)
        return "it repeats a launch, perhaps on its own output";
    return computation->takes_reals || trial->forms->centre ? "its answer depends on real numbers of its own"
                                                            : NULL;
}

/* Whether this computation's last launch also contributes to a result that is right. Its download may then be
 * an intermediate value, and not a mistake. */
static bool feeds_right_result(const Judged *it, const Judged *all, size_t count) {
    const RecordedLaunch *last = it->computation->launches[it->computation->launch_count - 1];
    for (const Judged *other = all; other < all + count; other++) {
        const Computation *later = other->computation;
        if (other->verdict < VALUES_RIGHT_AT_EDGES)
            continue;
        for (size_t i = 0; i < later->launch_count; i++)
            if (later->launches[i] == last)
                return true;
    }
    return false;
}

static bool is_given_its_block(const Examination *exam, const char *kernel) {
    for (const Inference *it = exam->inferences; it < exam->inferences + exam->inference_count; it++)
        if (it->kernel && text_equal(it->name, kernel))
            return launch_passes_its_block(exam->unit, it->kernel);
    return false;
}

static void note_kernels(const MainTrial *trial, const Judged *judged) {
    const Computation *computation = judged->computation;
    ArraySet whole_job = array_bit(computation->output);
    for (int b = 0; b < PB_MAX_BUFFERS && judged->match; b++)
        if (judged->match->array[b] != NONE && !trial->recording->arrays[judged->match->array[b]].is_symbol)
            whole_job |= array_bit(judged->match->array[b]);
    /* One version may be passed a filter that it has in constant memory too. That is no sign of a step. */
    ArraySet inputs = 0;
    for (int i = 0; i < trial->recording->array_count; i++)
        if (trial->recording->arrays[i].upload_line > 0 && !trial->recording->arrays[i].is_changed)
            inputs |= array_bit(i);
    for (size_t i = 0; i < computation->launch_count; i++) {
        const RecordedLaunch *launch = computation->launches[i];
        bool is_step = judged->is_finished_by_host || (judged->match && computation->launch_count > 1 &&
                                                       (launch->arrays & (whole_job | ~inputs)) != whole_job);
        for (size_t j = 0; j < computation->launch_count; j++)
            is_step |= text_equal(computation->launches[j]->kernel, launch->kernel) &&
                       computation->launches[j]->shape != launch->shape;
        /* A block such as `n / 2` says nothing of the kernel if the n was ours. */
        const PbDim3 block = trial->has_other_size ? (PbDim3){0} : launch->block;
        LaunchedKernel launched = {
            launch->kernel,
            "main",
            is_step,
            true,
            {.block = block},
            .is_overwritten =
                !text_equal(launch->kernel, computation->launches[computation->launch_count - 1]->kernel)};
        if (computation->launch_count == 1 && judged->match && judged->verdict == VALUES_RIGHT) {
            launched.own.blocks = launch->blocks;
            launched.own.problem = judged->match->choice.problem;
            launched.own.may_follow_size =
                (trial->has_other_size || is_given_its_block(trial->exam, launch->kernel)) &&
                launch->blocks == 1 && launch->block.y == 1 &&
                launch->block.x <= problem_elements(trial->exam->sweep->workload, &launched.own.problem);
        }
        if (*launch->kernel && (is_step || judged->verdict >= VALUES_RIGHT_AT_EDGES))
            note_launched(trial->exam, launched);
    }
}

static void describe_computation(const MainTrial *trial, const Judged *judged, Result *result) {
    const Computation *computation = judged->computation;
    const Examination *exam = trial->exam;
    const PbWorkload *workload = exam->sweep->workload;
    const PbProblem *problem = &judged->match->choice.problem, usual = sweep_problem(exam->sweep, 0);
    PbBuffer buffers[PB_MAX_BUFFERS];
    Text text = {0};
    for (int b = 0, count = workload->buffers(workload, problem, buffers); b < count; b++) {
        const int array = pb_is_checked(&buffers[b]) ? computation->output : judged->match->array[b];
        if (array != NONE)
            text_add(&text, "%s%s=%s", text.length > 0 ? ", " : "",
                     *trial->recording->arrays[array].name ? trial->recording->arrays[array].name
                                                           : "an array",
                     buffers[b].name);
    }
    text_add(&text, "; ");
    text_add_named_size(&text, workload, problem);
    const char *settings = settings_between(exam->unit->arena, workload, &usual, problem);
    result_add_note(result, "Binding: %s%s%s", arena_take(exam->unit->arena, &text), *settings ? " " : "",
                    settings);
    if (judged->match->choice.description)
        result_add_note(result, "Problem: It computes %s, and was checked as that.",
                        judged->match->choice.description);
    if (computation->is_first_round)
        result_add_note(result, "Note: It repeats its launches, and the first round of them was judged.");
    if (judged->is_finished_by_host)
        result_add_note(result,
                        "Note: Its host code finishes the job after the download, and was judged with it.");
    if (judged->match->host_adds)
        result_add_note(
            result,
            "Note: It leaves a partial sum for each block. They add up to the answer; the host's own loop over them was not tested.");
    if (computation->downloaded_bytes == 0 && !trial->recording->arrays[computation->output].is_managed)
        result_add_note(
            result, "Note: It never copies its result back, so that was judged where it lies on the device.");
}

static void settle_as_right(const MainTrial *trial, const Judged *judged) {
    Examination *exam = trial->exam;
    Text size = {0};
    text_add_named_size(&size, exam->sweep->workload, &judged->match->choice.problem);
    exam->main.status = STATUS_OK;
    exam->main_problem = judged->match->choice.problem;
    result_add_note(&exam->main, "Tested: The program is right at %s%s, %s%s",
                    trial->has_other_size ? "" : "its own size, ", size.data,
                    exam->main_problem.counted ? "on its own sparse structure"
                                               : "on our inputs in place of its own",
                    judged->verdict == VALUES_RIGHT_AT_EDGES
                        ? "; but a launch was too large to finish, so only its corner and edge blocks ran"
                        : "");
    text_free(&size);
}

/* Whether a launch does something else than the workload's job, as `initialise<<<grid, block>>>(d_a, d_b)`
 * does. */
static bool does_another_job(const Examination *exam, const RecordedLaunch *launch) {
    const int suits = name_suits_workload(launch->kernel, exam->sweep->workload);
    bool is_other_kind = false;
    for (size_t i = 0; i < exam->inference_count; i++)
        is_other_kind |= text_equal(exam->inferences[i].name, launch->kernel) && exam->inferences[i].question;
    return *launch->kernel && (suits < 0 || (suits == 0 && is_other_kind));
}

/* Kernels that make the inputs would overwrite ours. So if the values are not right, our inputs go in after
 * those launches instead. Where a job may take several kernels, that counts only if the values are then
 * right. */
static Judged judge_with_or_without_preparation(const MainTrial *trial, const Computation *whole) {
    Judged judged = judge(trial, whole);
    Computation *rest = NEW(trial->exam->unit->arena, Computation);
    for (*rest = *whole; rest->launch_count > 1 && does_another_job(trial->exam, rest->launches[0]);
         rest->launch_count--)
        rest->prepared |= (*rest->launches++)->arrays;
    if (judged.verdict >= VALUES_RIGHT_AT_EDGES || !rest->prepared)
        return judged;
    Judged later = judge(trial, rest);
    const bool counts = later.match && (later.verdict >= VALUES_RIGHT_AT_EDGES ||
                                        (judged.match && !trial->forms->needs_its_launch));
    result_free(counts ? &judged.result : &later.result);
    return counts ? later : judged;
}

/* A benchmark's loop repeats its launches, perhaps on their own output. Its first round is then judged alone.
 * Where a kernel adds to its output, a right first round does not excuse the rounds that follow. */
static Judged judge_with_or_without_repeats(const MainTrial *trial, const Computation *whole) {
    Judged judged = judge_with_or_without_preparation(trial, whole);
    if (!whole->repeats || trial->forms->iterates || judged.verdict != VALUES_DIFFER)
        return judged;
    Computation *round = NEW(trial->exam->unit->arena, Computation);
    *round = computation_first_round(whole);
    Judged first = judge_with_or_without_preparation(trial, round);
    const bool counts = first.match && first.verdict != VALUES_UNJUDGED &&
                        !(first.verdict >= VALUES_RIGHT_AT_EDGES && trial->forms->output_starts_at_zero);
    result_free(counts ? &judged.result : &first.result);
    return counts ? first : judged;
}

/* Beside a right result, names the first other one that seems to be the workload's and has no verdict. */
static void note_unjudged(const MainTrial *trial, const Judged *all, size_t count) {
    for (const Judged *it = all; it < all + count; it++) {
        const char *kernel = it->computation->launches[it->computation->launch_count - 1]->kernel;
        if (it->verdict < VALUES_RIGHT_AT_EDGES && !feeds_right_result(it, all, count) &&
            name_suits_workload(kernel, trial->exam->sweep->workload) > 0) {
            note_untested(trial->exam, "The values that `main` gets from %s were not judged.", kernel);
            return;
        }
    }
}

void main_judge_values(MainTrial *trial) {
    if (trial->forms->judge_own_result) {
        main_take_own_result(trial);
        return;
    }
    if (main_blames_short_grid(trial))
        return;
    Examination *exam = trial->exam;
    Arena *arena = exam->unit->arena;
    const Computations computations = computations_find(arena, trial->recording);
    Judged *all = arena_alloc(arena, (computations.count + 1) * sizeof *all);
    for (size_t i = 0, judged = 0; i < computations.count; judged += all[i++].match != NULL) {
        Computation *it = &computations.items[i];
        /* A scan may copy back only its last sum. The whole array is then judged where it lies. */
        if (!trial->forms->host_adds_sections &&
            it->downloaded_bytes == trial->recording->arrays[it->output].element_bytes && it->offset > 0 &&
            it->offset + it->downloaded_bytes == trial->recording->arrays[it->output].bytes &&
            trial->forms->section)
            it->offset = it->downloaded_bytes = 0;
        /* If one result is too large to work out again, so is the next that was cut short. */
        const bool is_too_large = i > 0 && all[i - 1].match && all[i - 1].verdict == VALUES_UNJUDGED &&
                                  it->is_partly_run && all[i - 1].computation->is_partly_run &&
                                  trial->forms->section;
        all[i] = judged < MOST_JUDGED && !is_too_large
                     ? judge_with_or_without_repeats(trial, it)
                     : (Judged){it, is_too_large ? all[i - 1].match : NULL, .result = result_blank()};
    }
    const char *why_not = "the sizes of its arrays fit no problem of this workload";
    const Judged *right = NULL, *wrong = NULL;
    for (Judged *it = all; it < all + computations.count; it++) {
        const bool is_right = it->verdict >= VALUES_RIGHT_AT_EDGES;
        const char *doubt = !it->match || is_right           ? NULL
                            : it->verdict == VALUES_UNJUDGED ? "it is too large to run again in full"
                                                             : doubt_about(trial, it);
        why_not = doubt ? doubt : why_not;
        trial->is_too_large |= it->match && it->verdict == VALUES_UNJUDGED;
        note_kernels(trial, it);
        if (!it->match || doubt || (!is_right && feeds_right_result(it, all, computations.count)))
            continue;
        if (is_right && it->layout_mistake) {
            result_free(&it->result);
            it->result = result_blank();
            result_set_status(&it->result, STATUS_WRONG, "%s", it->layout_mistake);
            text_set(&it->result.diagnosis.pattern, "data_layout");
        }
        if (is_right && !it->layout_mistake &&
            !transfers_find_mistake(
                exam->unit, trial->recording, it->computation, it->match,
                trial->forms->is_padded && trial->forms->is_padded(&it->match->choice.problem), &it->result))
            right = right ? right : it;
        else
            wrong = wrong ? wrong : it;
    }
    if (wrong) {
        result_set_status(&exam->main, wrong->result.status, "%s", wrong->result.reason);
        record_copy(&diagnosis_type, &exam->main.diagnosis, &wrong->result.diagnosis);
        exam->main_problem = wrong->match->choice.problem;
        result_add_note(&exam->main, "Note: The program was run %son our inputs in place of its own.",
                        trial->has_other_size ? "" : "at its own size, ");
    } else if (right) {
        settle_as_right(trial, right);
        note_unjudged(trial, all, computations.count);
    } else {
        note_untested(exam, "`main` runs with no finding, but its values were not judged: %s.", why_not);
    }
    if (wrong || right)
        describe_computation(trial, wrong ? wrong : right, &exam->main);
    for (size_t i = 0; i < computations.count; i++)
        result_free(&all[i].result);
}
