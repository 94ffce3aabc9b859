/* Lists the ways to call an entry function or to launch a bare kernel, and has the pilot choose one. */
#include "bench/base/file.h"
#include "bench/source/describe.h"
#include "bench/source/host/calls.h"
#include "bench/source/host/examination.h"
#include "bench/source/host/written_launch.h"
#include "bench/source/module/copy.h"

enum { LONG_SECTION = 2048, LARGEST_TRIED_OWN_SIZE = 1 << 16 };

const char layout_was_guessed[] = "the layout of its arrays was a guess";

/* The pilot's problem spans a few of the attempt's tiles. If it fitted into the kernel's true section, the
 * first block would do all of it, and a wrong guess at the tile would pass. */
static Attempt attempt_of(const Entry *entry, size_t index, const ProblemChoice *choice) {
    const Binding *it = &entry->bindings[index];
    const bool is_any_length = entry->kernel && it->launch.tile[0] + it->rules[0].most == 0;
    Attempt attempt = {(int)index, *choice,
                       is_any_length ? LONG_SECTION : it->launch.tile[0] + it->rules[0].most, is_any_length};
    for (const Binding *other = entry->bindings; other < entry->bindings + entry->binding_count; other++)
        while (pb_forms_of(entry->sweep->workload)->section && it->launch.tile[0] > 0 &&
               attempt.tile < other->launch.tile[0] && attempt.tile < LONG_SECTION)
            attempt.tile *= 2;
    return attempt;
}

/* Whether a problem leaves the sizes as free as the binding takes them. A 2-D kernel that is wrong may well
 * be right as a 1-D convolution, whose height is always 1. */
static bool keeps_sizes_free(const PbWorkload *workload, const Binding *binding, PbProblem problem) {
    if (!workload->admit || !binding->signature)
        return true;
    PbProblem plain = binding->problem;
    for (int i = 0; i < workload->size_count; i++)
        plain.size[i] = problem.size[i] = LONG_SECTION;
    workload->admit(workload, &plain);
    workload->admit(workload, &problem);
    bool keeps = true;
    for (int i = 0; i < workload->size_count; i++)
        keeps &= problem.size[i] > 1 || plain.size[i] == 1;
    return keeps;
}

/* Pairs each binding with each problem, the likelier of both first. */
static Attempt *attempts_of(const Examination *exam, const Entry *entry, size_t *count) {
    Arena *arena = exam->unit->arena;
    ProblemChoices *choices = arena_alloc(arena, entry->binding_count * sizeof *choices);
    for (size_t b = 0; b < entry->binding_count; b++) {
        ProblemSearch search = {arena,
                                exam->sweep,
                                entry->bindings[b].problem,
                                .numbers = exam->numbers,
                                .number_count = exam->number_count,
                                .unit = exam->unit};
        for (int i = 0; i < exam->sweep->workload->param_count; i++)
            search.is_settled[i] =
                binding_passes(entry, &entry->bindings[b], i) && !entry->bindings[b].signature;
        choices[b] = problems_to_try(&search);
    }
    Attempt *attempts = NULL;
    *count = 0;
    for (size_t rank = 0; rank < entry->binding_count + MAX_PROBLEMS; rank++)
        for (size_t b = 0; b <= rank && b < entry->binding_count && *count < MAX_ATTEMPTS; b++) {
            if (rank - b >= choices[b].count)
                continue;
            const ProblemChoice *choice = &choices[b].items[rank - b];
            /* A parameter that is passed as an argument, such as `int radius`, needs no search over its
             * values. Only a related problem may change it. */
            bool is_needless = false;
            for (int i = 0; i < exam->sweep->workload->param_count && !choice->description; i++)
                is_needless |= binding_passes(entry, &entry->bindings[b], i) &&
                               choice->problem.param[i].number != entry->bindings[b].problem.param[i].number;
            if (!is_needless && keeps_sizes_free(exam->sweep->workload, &entry->bindings[b], choice->problem))
                *PUSH(arena, attempts, *count) = attempt_of(entry, b, choice);
        }
    return attempts;
}

/* The book's `__constant__ float F[2 * RADIUS + 1][2 * RADIUS + 1]` suits one radius, whatever is passed, and
 * so does `M[MASK_WIDTH]`. A practice site passes any. */
static bool has_filter_of_one_size(const Examination *exam, const Entry *entry, const Binding *binding) {
    const int radius = param_named(exam->sweep->workload, "radius");
    if (!pb_forms_of(exam->sweep->workload)->has_filter || radius == NONE || binding->is_sites_form)
        return false;
    const bool *reached = declarations_reached(entry->unit, entry->function);
    for (const Inference *it = exam->inferences; it < exam->inferences + exam->inference_count; it++) {
        const size_t index = (size_t)(it->kernel - it->unit->declarations.items);
        const bool is_used =
            entry->kernel ? it == entry->kernel : index < entry->unit->declarations.count && reached[index];
        const double side = 2 * binding->problem.param[radius].number + 1;
        for (size_t i = 0; is_used && i < it->trace.global_count; i++) {
            const Memory *array = it->trace.globals[i];
            const double extent = array->rank > 0 ? expr_value(array->extents[array->rank - 1]) : 0;
            if (extent == side || (array->rank == 1 && extent == side * side))
                return true;
        }
    }
    return false;
}

/* A function that makes its own data, as in `rgb[i] = i % 256`, never sees ours. */
static bool fills_its_input(const Entry *entry, const Binding *binding) {
    const PbWorkload *workload = entry->sweep->workload;
    PbBuffer buffers[PB_MAX_BUFFERS];
    workload->buffers(workload, &binding->problem, buffers);
    for (size_t i = 0; i < entry->parameter_count; i++) {
        const EntryArgument *it = &binding->arguments[i];
        if (entry->is_on_host[i] && it->buffer != NONE &&
            (pb_is_filled(&buffers[it->buffer]) || it->starts_as != NONE) &&
            fills_before_use(entry->unit, entry->function, entry->parameters[i].member))
            return true;
    }
    return false;
}

/* A caller may pad a convolution's input, mark a search's levels, or make room for a sum for each block. */
static bool may_need_prepared_vectors(const Entry *entry, const Binding *binding) {
    const PbForms *forms = pb_forms_of(entry->sweep->workload);
    const Argument *output = binding_output(entry, binding);
    return entry_takes_vectors(entry) &&
           (!forms->needs_its_launch || forms->input_texts || forms->has_filter ||
            (forms->host_adds_sections && output && entry->is_vector[output - entry->parameters]));
}

/* Says why an entry that was wrong in every attempt may have been called wrongly, or returns NULL. */
static const char *doubt_about_failure(const Examination *exam, const Entry *entry, const Binding *binding) {
    for (size_t i = 0; i < exam->inference_count; i++)
        if (exam->inferences[i].turns_corner)
            return "its kernel takes B by columns, which only a `main` can test";
    if (binding_guesses_layout(entry, binding))
        return layout_was_guessed;
    if (exam->has_unusual_layout)
        return "its kernel takes the data in another layout than the workload's; --kernels-only converts it";
    const int centre = param_named(exam->sweep->workload, pb_forms_of(exam->sweep->workload)->centre);
    if (centre != NONE && !binding_passes(entry, binding, centre) && !exam->sweep->params[centre].given)
        return "its coefficients are not known; --param states them";
    bool takes_range = false;
    for (size_t i = 0; i < entry->parameter_count; i++)
        takes_range |= entry->parameters[i].type.is_real && entry->parameters[i].type.pointers == 0;
    if (!entry->is_named && !takes_range && binding_counts_reals(entry, binding))
        return "it counts real values, and the range that it expects is not known";
    if (!entry->is_named && may_need_prepared_vectors(entry, binding))
        return "its caller may have to prepare its vectors in some way";
    for (size_t i = 0; i < entry->parameter_count; i++)
        if (binding->arguments[i].holds_lengths)
            return "only its name says that one array holds the lengths of the lists";
    /* `void benchmark(float *values, int n)` may only print its sum, and a kernel with no barrier may be one
     * level of a tree. */
    for (size_t i = 0; i < entry->parameter_count; i++)
        if (binding->arguments[i].holds_answer && !entry->is_indirect[i] &&
            !(entry->kernel && entry->kernel->trace.cooperates))
            return "it has no output, and may not mean to leave its answer in its input";
    if (!entry->is_named && !entry->kernel && !takes_pointers(entry->function))
        return "its caller may have to prepare its structs in some way";
    if (!entry->is_named && fills_its_input(entry, binding))
        return "it fills its input itself";
    return binding->guesses_settings ? "its block or another setting was a guess; --bind NAME=VALUE states it"
                                     : NULL;
}

/* The pilot may have cleared the output. The full check does not, if the file, or the `main` beside it,
 * passes memory straight from cudaMalloc. */
static bool gets_unset_output(const Examination *exam, const Entry *entry, const Binding *binding) {
    const Argument *output =
        binding->clears_output && !entry->request->launch.zero_output ? binding_output(entry, binding) : NULL;
    if (!output || output->owner)
        return false;
    const Unit *joined = host_function_named(entry->unit, "main") || !request_tests_main(entry->request)
                             ? NULL
                             : completion_read_with_caller(exam);
    const Declaration *twin = joined ? unit_definition_of(joined, entry->function) : NULL;
    const Unit *unit = twin ? joined : entry->unit;
    const Declaration *function = twin ? twin : entry->function;
    return entry->kernel ? launch_passes_fresh_memory(unit, function, output->position)
                         : call_passes_fresh_memory(unit, function, output->position);
}

static const Token *first_undefined(const Entry *entry) {
    const Copy copy = copy_select_host(entry->unit, entry->function);
    const Declarations all = unit_undefined(entry->unit, JOINS_ALL);
    for (const Declaration *it = all.items; it < all.items + all.count; it++)
        if (copy_keeps(&copy, it))
            return it->names[0];
    return NULL;
}

bool entry_examine(const Examination *exam, const Entry *entry, const BuiltModule *module,
                   ExaminedEntry *examined, Error *error) {
    Arena *arena = exam->unit->arena;
    *examined = (ExaminedEntry){.name = entry->name,
                                .is_named = entry->is_named,
                                .kernel = entry->kernel,
                                .observed = entry->observed,
                                .own_size = entry->own_size,
                                .is_step = entry->is_step,
                                .question = entry->question,
                                .is_first_binding = true,
                                .completed = entry->unit == exam->completed ? entry->unit : NULL};
    for (size_t i = 0; i < exam->inference_count; i++)
        examined->takes_any_channels |= exam->inferences[i].takes_any_channels;
    if (entry->question && !module->path && module->error.status == EXIT_KERNEL) {
        examined->question = NULL;
        examined->compile_error = arena_format(arena, "%s", module->error.message);
    }
    if (entry->question)
        return true;
    examined->binding = entry->bindings[0];
    if (!module->path) {
        examined->not_built = describe_first_error(arena, module->error.message);
        /* A template may be meant for other types than the workload's. */
        examined->pilot.needs_gpu =
            module->error.status != EXIT_KERNEL || (entry->instance && !entry->kernel && !entry->is_named);
        examined->compile_error =
            examined->pilot.needs_gpu ? NULL : arena_format(arena, "%s", module->error.message);
        if ((entry->kernel && !examined->compile_error) ||
            (entry->binding_count > 1 && !examined->binding.is_sites_form))
            examined->doubt = "its arguments were bound by their names alone; --bind NAME=VALUE states them";
        return true;
    }
    PilotRequest request = {module->path, exam->sweep->workload, .is_bare_kernel = entry->kernel != NULL,
                            .may_round_size = !entry->kernel && entry_mentions(entry, "ceil ceilf")};
    if (!entry->kernel && exam->main.status == STATUS_OK && !exam->main_problem.counted &&
        problem_elements(exam->sweep->workload, &exam->main_problem) <= LARGEST_TRIED_OWN_SIZE)
        request.own_size = exam->main_problem.size;
    request.attempts = attempts_of(exam, entry, &request.count);
    if (!pilot_run(&request, &examined->pilot, error))
        return false;
    const Token *undefined = examined->pilot.needs_gpu ? first_undefined(entry) : NULL;
    if (undefined)
        examined->question = examined->not_built = arena_format(
            arena, "it uses %s, which is declared at %s:%d and which no single source file near it defines.",
            undefined->text, path_name(undefined->file), undefined->line);
    const Attempt *chosen = &request.attempts[examined->pilot.chosen];
    examined->binding = entry->bindings[chosen->binding];
    examined->binding.problem = chosen->choice.problem;
    examined->description = chosen->choice.description;
    examined->is_first_binding = chosen->binding == 0;
    if (gets_unset_output(exam, entry, &examined->binding))
        examined->binding.clears_output = examined->is_first_binding = false;
    examined->has_filter_of_one_size = has_filter_of_one_size(exam, entry, &examined->binding);
    if (examined->pilot.score == RIGHT_NOWHERE)
        examined->doubt = doubt_about_failure(exam, entry, &examined->binding);
    return true;
}
