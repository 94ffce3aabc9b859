/* Chooses the kernels whose launch is found by trial, and says when a failure of one proves nothing. */
#include "bench/source/host/calls.h"
#include "bench/source/host/examination.h"
#include "bench/source/host/written_launch.h"
#include "bench/source/infer/probe.h"
#include "bench/source/infer/steps.h"

#include <math.h>

enum {
    LARGEST_OWN_SIZE = 1 << 20,
    SMALLER_OWN_SIZE = 1 << 16,
    LARGEST_TILE = 1 << 16,
    SHARED_LETTERS = 6,
    MANY_PARAMETERS = 5
};

static const char takes_several_launches[] =
    "one launch does not do this job, so it takes an entry function or a `main` to test it. `pmpp-bench new` prints one.";

/* If `solve` needs a GPU, a kernel of its that is right alone would make the file pass unseen. */
static bool serves_unjudged_entry(const Examination *exam, size_t declaration) {
    bool serves = false;
    for (const ExaminedEntry *it = exam->entries; it < exam->entries + exam->entry_count; it++) {
        const Declaration *function = it->is_named && it->pilot.needs_gpu && exam->inference_count > 1
                                          ? host_function_named(exam->unit, it->name)
                                          : NULL;
        serves |= function && declarations_reached(exam->unit, function)[declaration];
    }
    return serves && exam->request->kernel_count == 0;
}

/* A kernel may be written for one size alone if it reads a constant that is the size of a right `main`, or
 * one such as `N` that is too large for a tile. A copy gets a smaller value with the same remainder, unless
 * another of the kernel's constants may have to agree with it. */
static OwnSize size_as_constant(const Examination *exam, const Inference *kernel) {
    const bool has_size = exam->main.status == STATUS_OK && !exam->main_was_supplied;
    OwnSize size = {0};
    int large_count = 0;
    FOR_EACH_OPERAND(it, kernel) {
        large_count += it->symbol->kind == SYMBOL_CONSTANT && it->own_value > LARGEST_TILE;
        if (!size.name && it->symbol->kind == SYMBOL_CONSTANT &&
            !name_has(it->name, "block blk tile section threads warp shared shmem bins max") &&
            ((has_size && it->own_value == (double)exam->main_problem.size[0]) ||
             (it->own_value > LARGEST_TILE && name_has(it->name, "n size length len"))))
            size = (OwnSize){it->name, (int64_t)fmin(it->own_value, INT32_MAX), 0};
    }
    size.tried = size.written <= LARGEST_OWN_SIZE ? size.written
                 : large_count == 1               ? SMALLER_OWN_SIZE + size.written % SMALLER_OWN_SIZE
                                                  : 0;
    return size;
}

/* Whether `main` does the whole job with one launch of the kernel, on a grid that would grow with the size.
 */
static bool is_meant_for_any_size(const Examination *exam, const Entry *entry) {
    const LaunchedKernel *launched = examination_launch_of(exam, entry->kernel);
    return launched && launched->own.blocks > 0 && launched->own.block.x > 0 && !entry->own_size.name &&
           launch_divides_its_size(exam->unit, entry->function);
}

static bool mentions_number(const Inference *kernel, double number) {
    bool mentions = false, is_real;
    for (const Token *token = kernel->kernel->body.begin; token < kernel->kernel->body.end; token++)
        mentions |= token->kind == TOKEN_NUMBER && token_number(token, &is_real) == number;
    FOR_EACH_OPERAND(it, kernel)
    mentions |= it->own_value == number;
    return mentions;
}

/* One kernel may count, and another cap the counts. The first is then judged without the cap. */
static PbProblem problem_of_kernel(const Examination *exam, const Inference *kernel) {
    const PbWorkload *workload = exam->sweep->workload;
    const int cap = param_named(workload, pb_forms_of(workload)->cap);
    PbProblem problem = exam->problem;
    for (size_t i = 0; i < exam->inference_count && cap != NONE; i++)
        if (mentions_number(&exam->inferences[i], problem.param[cap].number) &&
            !mentions_number(kernel, problem.param[cap].number))
            problem.param[cap] = workload->params[cap].fallback;
    return problem;
}

/* Whether a right `main` has shown the block of a kernel that should suit any grid. A sum of that kind is a
 * whole job but for its last few additions, even where `main` launches it twice. */
static bool is_observed_strided_sum(const Examination *exam, const Entry *entry) {
    return exam->main.status == STATUS_OK && entry->observed.block.x > 0 && entry->kernel->trace.cooperates &&
           name_suits_workload(entry->name, exam->sweep->workload) > 0 && entry_is_strided_sum(entry);
}

Entry *bare_kernels_find(Examination *exam, size_t *count) {
    Entry *all = NULL;
    *count = 0;
    /* With `--param section=256`, the first step of a sum is the whole job. */
    const int section = param_named(exam->sweep->workload, pb_forms_of(exam->sweep->workload)->section);
    const bool asks_for_sections =
        section != NONE && exam->sweep->params[section].given && exam->main.status == STATUS_SKIPPED;
    for (const Inference *inferred = exam->inferences; inferred < exam->inferences + exam->inference_count;
         inferred++) {
        const LaunchedKernel *launched = examination_launch_of(exam, inferred);
        const size_t index = (size_t)(inferred->kernel - inferred->unit->declarations.items);
        if ((launched && !launched->is_by_main) || index >= exam->unit->declarations.count ||
            serves_unjudged_entry(exam, index) ||
            !declaration_names(&exam->unit->declarations.items[index], inferred->name))
            continue;
        Entry entry = {exam->unit,
                       exam->sweep,
                       exam->request,
                       &exam->unit->declarations.items[index],
                       inferred->name,
                       .kernel = inferred,
                       .observed = launched ? launched->own : (OwnLaunch){0},
                       .own_size = size_as_constant(exam, inferred)};
        if (launched && launched->is_step && !asks_for_sections && !is_observed_strided_sum(exam, &entry))
            continue;
        /* A job that usually takes many launches may take one, if `main` shows that, or if the file has no
         * other kernel and no other verdict. */
        const bool iterates = pb_forms_of(exam->sweep->workload)->iterates;
        const bool takes_steps =
            pb_forms_of(exam->sweep->workload)->step_loop && exam->entry_count == 0 && !launched;
        const PbProblem problem = problem_of_kernel(exam, inferred);
        if (!iterates || takes_steps || is_meant_for_any_size(exam, &entry) ||
            (exam->inference_count == 1 && exam->main.status == STATUS_SKIPPED && exam->entry_count == 0))
            entry_bind(&entry, &problem);
        if (iterates && entry.binding_count == 0)
            entry.question = takes_several_launches;
        *PUSH(exam->unit->arena, all, *count) = entry;
    }
    return all;
}

/* Whether some host function launches both this kernel and another one, with other arguments. */
static bool is_launched_with_another(const Examination *exam, const Inference *kernel) {
    const Declarations *all = &exam->unit->declarations;
    for (const Declaration *it = all->items; it < all->items + all->count; it++)
        for (const Inference *other = exam->inferences;
             is_host_function(it) && span_find(it->body, kernel->name) &&
             other < exam->inferences + exam->inference_count;
             other++)
            if (other != kernel && span_find(it->body, other->name) &&
                !launches_pass_the_same(exam->unit, kernel->kernel, other->kernel))
                return true;
    return false;
}

/* Returns a right kernel that is another version of this one, or NULL. The two have the same parameters, and
 * names that say as much of the job: beside a right `sumMinDivergence`, a `sumMinDivergenceShared` does not
 * seek a minimum either. Their names also begin alike, unless the parameters are too many to agree by chance.
 */
static const ExaminedEntry *right_twin_of(const Examination *exam, const Inference *kernel) {
    const PbWorkload *workload = exam->sweep->workload;
    const ExaminedEntry *twin = NULL;
    for (const ExaminedEntry *it = exam->bare_kernels; it < exam->bare_kernels + exam->bare_kernel_count;
         it++)
        if (it->kernel != kernel && it->pilot.score > RIGHT_NOWHERE &&
            have_same_parameters(it->kernel->kernel, kernel->kernel) &&
            (name_suits_workload(it->name, workload) > 0) ==
                (name_suits_workload(kernel->name, workload) > 0) &&
            (strncmp(it->name, kernel->name, SHARED_LETTERS) == 0 ||
             declaration_parameter_count(kernel->kernel) >= MANY_PARAMETERS))
            twin = it;
    return twin;
}

/* Learners keep several versions of a kernel in one file. A kernel is taken for such a version, and not for a
 * step, if it works alone, and has a right twin or else is named for the job and has the parameters of
 * another. */
static bool is_spare_version(const Examination *exam, const Inference *kernel) {
    const PbWorkload *workload = exam->sweep->workload;
    const ExaminedEntry *twin = right_twin_of(exam, kernel);
    bool has_twin = twin != NULL;
    for (const Inference *other = exam->inferences; other < exam->inferences + exam->inference_count; other++)
        has_twin |= other != kernel && have_same_parameters(other->kernel, kernel->kernel) &&
                    name_suits_workload(kernel->name, workload) > 0;
    /* Only sums and pictures are commonly made in steps that have the same parameters, and not beside a twin
     * that does all of the job at any size. */
    const bool needs_no_steps = twin && launch_does_whole_job(&twin->binding.launch);
    const bool may_be_step =
        !needs_no_steps && (pb_forms_of(workload)->section || workload->axes[1] != PB_NO_AXIS);
    /* A right `main` says nothing of a version whose output it overwrites. */
    const LaunchedKernel *launched = examination_launch_of(exam, kernel);
    return has_twin && !(may_be_step && is_launched_with_another(exam, kernel)) &&
           (!launched || (launched->is_overwritten && needs_no_steps));
}

/* Whether the kernel shows how it marks what it has not reached, as in `level[v] == -1`. */
static bool has_usual_mark(const Entry *entry) {
    const double *marks = pb_forms_of(entry->sweep->workload)->step_loop->marks;
    bool has = !binding_output(entry, entry->bindings), is_real;
    for (const Token *token = entry->function->body.begin + 2; token < entry->function->body.end; token++) {
        const double sign = is(token - 1, "-") && is_any(token - 2, "== != , (") ? -1 : 1;
        for (int i = 0; i < PB_MAX_OTHER_VALUES && marks[i] != 0 && token->kind == TOKEN_NUMBER; i++)
            has |= sign * token_number(token, &is_real) == marks[i];
    }
    return has;
}

/* Our loop's grid does not suit a kernel for one block, or one that gives each item a warp or a block. */
static bool has_thread_for_each_item(const Entry *entry) {
    const Span body = entry->function->body;
    bool has = true, forms_index = false;
    for (const Token *token = body.begin + 1; token + 4 < body.end; token++) {
        forms_index |= is(token, "blockDim") && (is(token - 1, "*") || is(token + 3, "*")) &&
                       span_find(body, "blockIdx");
        has &= !(token->kind == TOKEN_WORD && name_has(token->text, "warp lane")) &&
               !(is(token, "32") && is_any(token - 1, "/ %"));
    }
    return has && forms_index;
}

/* A kernel for one step has been run in our loop. That loop is half of the job, so a right kernel says too
 * little of a program whose own loop could not be judged. */
static void weigh_step(const Examination *exam, const Entry *entries, size_t count, const Entry *entry,
                       ExaminedEntry *it) {
    bool has_helpers = false;
    for (const Entry *other = entries; other < entries + count; other++)
        has_helpers |=
            other->binding_count == 0 && name_suits_workload(other->name, exam->sweep->workload) >= 0;
    /* A right twin shows which way of the loop the file means. */
    const ExaminedEntry *twin = it->pilot.score == RIGHT_NOWHERE ? right_twin_of(exam, entry->kernel) : NULL;
    if (twin && twin->is_step) {
        it->is_version = true;
        it->is_first_binding = false;
        it->binding.launch.way = twin->binding.launch.way;
    }
    if (it->pilot.score > RIGHT_NOWHERE && host_function_named(exam->unit, "main") &&
        exam->main.status == STATUS_SKIPPED && request_tests_main(exam->request))
        it->question = arena_format(
            exam->unit->arena,
            "%s finds the right values in a loop of ours, but the program's own loop was not judged; --kernels-only checks the kernel alone.",
            it->name);
    else if (!has_thread_for_each_item(entry) ||
             (it->pilot.score == RIGHT_NOWHERE &&
              (has_helpers || !(it->is_version || has_usual_mark(entry)) || !entry_block_is_known(entry))))
        it->doubt = "the loop that launches it was a guess; an entry function such as `solve` would state it";
}

/* A kernel whose filter is initialised in the file, as a Gaussian's or Sobel's is, may scale the sum or take
 * its magnitude. */
static bool has_own_coefficients(const Entry *entry, const Binding *binding) {
    const Declaration *filter = binding->symbol_buffer != NONE ? entry_symbol(entry) : NULL;
    const Span body = entry->function->body;
    bool reshapes_sum = span_find(body, "/= *= sqrt sqrtf abs fabs fabsf min max fminf fmaxf 255") != NULL;
    for (const Token *token = body.begin; token < body.end; token++)
        reshapes_sum |= is(token, "/") && !is(token + 1, "2");
    return filter && span_find(filter->all, "=") && reshapes_sum;
}

bool bare_kernels_examine(Examination *exam, const Entry *entries, const BuiltModule *modules, size_t count,
                          Error *error) {
    Arena *arena = exam->unit->arena;
    for (size_t i = 0; i < count; i++)
        if (!entry_examine(exam, &entries[i], &modules[i],
                           PUSH(arena, exam->bare_kernels, exam->bare_kernel_count), error))
            return false;
    for (size_t i = 0; i < count; i++) {
        ExaminedEntry *it = &exam->bare_kernels[i];
        if (entries[i].is_step && !it->question && !it->compile_error) {
            weigh_step(exam, entries, count, &entries[i], it);
            continue;
        }
        if (pb_forms_of(exam->sweep->workload)->iterates && !it->compile_error) {
            const bool is_one_launch =
                entries[i].binding_count > 0 && is_meant_for_any_size(exam, &entries[i]);
            it->question = it->pilot.score == RIGHT_NOWHERE && !is_one_launch ? takes_several_launches : NULL;
            it->doubt =
                "it may be meant for some sizes only, or as one step; an entry function such as `solve` would show which";
        }
        const LaunchedKernel *launched = examination_launch_of(exam, entries[i].kernel);
        const bool has_other_size =
            entries[i].own_size.name &&
            (entries[i].own_size.tried == 0 || it->binding.rules[0].pinned != entries[i].own_size.tried);
        if (launched && launched->own.may_follow_size &&
            (exam->main_is_one_block || !span_find(entries[i].function->body, "blockIdx")))
            it->doubt = "`main` launches it as one block that follows the size, and it is judged as that";
        else if (launched && it->pilot.score == RIGHT_BUT_OVERRUNS &&
                 pb_forms_of(exam->sweep->workload)->host_adds_sections)
            it->doubt = "its first block summed everything, so the share of each block was guessed wrongly";
        else if (has_other_size)
            it->doubt = "it has the program's own size as a constant, and may be meant for no other";
        /* A block that no GPU allows can only be the file's own. */
        if (it->question || it->compile_error || it->pilot.score > RIGHT_NOWHERE || it->pilot.needs_gpu ||
            has_other_size || pb_volume(it->binding.launch.block) > MAX_THREADS)
            continue;
        const int suits = name_suits_workload(it->name, exam->sweep->workload);
        it->is_version = is_spare_version(exam, entries[i].kernel);
        if (exam->entry_count > 0 && !span_find(entries[i].function->body, ";"))
            it->doubt = "it is still empty";
        else if (!entry_block_is_known(&entries[i]))
            it->doubt = "its block was a guess; --only-block and --grid state its launch";
        else if (has_own_coefficients(&entries[i], &it->binding))
            it->doubt = "it has a filter of its own, and may count on that filter's values";
        else if (suits < 0 && exam->request->kernel_count == 0 && !it->is_version)
            it->doubt = arena_format(arena, "its name says that it does another job; --kernel %s judges it",
                                     it->name);
        else if (!it->is_version && !(entries[i].observed.block.x > 0 && entry_takes_any_grid(&entries[i])) &&
                 !is_observed_strided_sum(exam, &entries[i]) &&
                 (exam->main.status == STATUS_OK || exam->entry_count > 0 ||
                  (exam->inference_count > 1 && suits == 0) || exam->inferences->host->launch_count > 1))
            it->doubt =
                "it may be one step of a job; an entry function such as `solve` would let the whole be tested";
    }
    return true;
}
