#include "bench/source/host/judged.h"

#include "bench/source/host/calls.h"
#include "bench/source/infer/steps.h"
#include "bench/source/module/copy.h"

enum { MOST_TRIED = 24, MOST_FOLLOWED = 2, TRYING_SECONDS = 30, MANY_ELEMENTS = 32 };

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
        /* A benchmark may leave its partial sums on the device, and never add them up. */
        if (match->host_adds && !host_may_add(exam->unit) &&
            (computation->downloaded_bytes > 0 || trial->recording->arrays[computation->output].is_managed))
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
Judged computation_judge(const MainTrial *trial, const Computation *whole) {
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
