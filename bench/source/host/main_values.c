/* Sums up the results that one run of `main` computes as its verdict. */
#include "bench/source/host/judged.h"
#include "bench/source/host/transfers.h"
#include "bench/source/host/written_launch.h"
#include "bench/source/infer/steps.h"

enum { MOST_JUDGED = 8 };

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

/* As in `__device__ int splits[BLOCKS];`. */
static bool has_device_variables(const Unit *unit) {
    const Declarations *all = &unit->declarations;
    for (const Declaration *it = all->items; it < all->items + all->count; it++)
        if (it->kind == DECLARES_VARIABLE && span_find(it->head, "__device__ __managed__") &&
            !span_find(it->head, "const constexpr __constant__"))
            return true;
    return false;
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
    const Computations computations =
        computations_find(arena, trial->recording, has_device_variables(exam->unit));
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
                     ? computation_judge(trial, it)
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
