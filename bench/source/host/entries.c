/* Finds a file's entry functions, and how each is to be called. */
#include "bench/source/host/calls.h"
#include "bench/source/host/examination.h"

static const char site_functions[] = "solve solution";

/* The two may lie in different readings of the file. */
static bool reaches(const Entry *from, const Entry *to) {
    const Declaration *callee =
        from->unit == to->unit ? to->function : unit_definition_of(from->unit, to->function);
    return callee &&
           declarations_reached(from->unit, from->function)[callee - from->unit->declarations.items];
}

static size_t kernels_reached(const Unit *unit, const Declaration *function) {
    const bool *reached = declarations_reached(unit, function);
    size_t count = 0;
    for (size_t i = 0; i < unit->declarations.count; i++)
        count += reached[i] && unit->declarations.items[i].is_kernel &&
                 !span_is_empty(unit->declarations.items[i].body);
    return count;
}

/* Whether only code that the function does not call assigns a variable, as `main` does in
 * `block_size = atoi(argv[1]);`. */
static bool is_set_elsewhere(const Unit *unit, const Declaration *function, const bool *reached,
                             const Declaration *variable) {
    bool within = false, elsewhere = false;
    for (size_t i = 0; i < unit->declarations.count; i++) {
        const Declaration *it = &unit->declarations.items[i];
        for (const Token *token = it->body.begin; token < it->body.end; token++)
            if (declaration_names(variable, token->text) && (is(token + 1, "=") || is_any(token - 1, "& >")))
                *(reached[i] || it == function ? &within : &elsewhere) |= !it->is_kernel;
    }
    return elsewhere && !within;
}

/* Whether the function uses a global variable that its caller must set, as when `main` runs
 * `cudaMemcpyToSymbol(F, ...)` and then calls the launcher. */
static bool needs_its_caller(const Unit *unit, const Declaration *function, bool has_filter) {
    const bool *reached = declarations_reached(unit, function);
    bool uses_global = false, sets_global = false;
    for (size_t i = 0; i < unit->declarations.count; i++) {
        const Declaration *it = &unit->declarations.items[i];
        uses_global |= reached[i] && it->kind == DECLARES_VARIABLE && !span_find(it->all, "= __shared__") &&
                       (span_find(it->head, "__constant__") ? !has_filter : !it->is_device);
        if (reached[i] && it->kind == DECLARES_VARIABLE && !it->is_device && !span_find(it->all, "= *") &&
            is_set_elsewhere(unit, function, reached, it))
            return true;
        sets_global |=
            reached[i] && span_find(it->body, "cudaMemcpyToSymbol cudaMemcpyToSymbolAsync cudaMalloc");
    }
    return uses_global && !sets_global;
}

static bool is_candidate(const Examination *exam, const Declaration *it) {
    const char *asked = exam->request->entry;
    if (!is_host_function(it) || declaration_names(it, "main"))
        return false;
    if (asked || word_in(it->names[0]->text, site_functions))
        return asked ? declaration_names(it, asked) : request_tests_entries(exam->request);
    return request_tests_main(exam->request) &&
           (takes_pointers(it) || takes_struct_of_pointers(exam->unit, it)) &&
           kernels_reached(exam->unit, it) > 0 &&
           !needs_its_caller(exam->unit, it, pb_forms_of(exam->sweep->workload)->has_filter);
}

/* A launcher that another entry function calls is one of its steps. */
static bool is_called_by_entry(const Entry *entries, size_t count, const Entry *callee) {
    bool is_called = false;
    for (const Entry *it = entries; it < entries + count; it++)
        is_called |= it != callee && it->binding_count > 0 && reaches(it, callee);
    return is_called;
}

Entry *entries_find(Examination *exam, size_t *count) {
    Unit *unit = exam->unit;
    Entry *all = NULL, *outermost = NULL, *unbound = NULL;
    size_t found = 0, unbound_count = 0;
    for (const Declaration *it = unit->declarations.items;
         it < unit->declarations.items + unit->declarations.count; it++) {
        if (!is_candidate(exam, it))
            continue;
        const char *name = it->names[0]->text;
        Entry entry = {unit, exam->sweep, exam->request,
                       it,   name,        .is_named = exam->request->entry || word_in(name, site_functions)};
        completion_apply(exam, &entry);
        if (entry_bind(&entry, &exam->problem) || entry.is_named)
            *PUSH(unit->arena, all, found) = entry;
        else if (!host_function_named(unit, "main"))
            *PUSH(unit->arena, unbound, unbound_count) = entry;
    }
    for (size_t i = 0; i < unbound_count; i++)
        if (!is_called_by_entry(all, found, &unbound[i]))
            note_untested(exam, "The host code was not run: %s", unbound[i].question);
    *count = 0;
    for (size_t i = 0; i < found; i++)
        if (all[i].is_named || !is_called_by_entry(all, found, &all[i]))
            *PUSH(unit->arena, outermost, *count) = all[i];
    return outermost;
}

/* As when `find_repeats` calls `exclusive_scan`, and launches kernels of its own around that. */
static bool has_job_as_a_step(const Entry *entry) {
    const Declarations *all = &entry->unit->declarations;
    const bool *reached = declarations_reached(entry->unit, entry->function);
    for (const Declaration *callee = all->items; callee < all->items + all->count; callee++)
        if (reached[callee - all->items] && is_host_function(callee) &&
            name_suits_workload(callee->names[0]->text, entry->sweep->workload) > 0 &&
            kernels_reached(entry->unit, callee) > 0 &&
            kernels_reached(entry->unit, callee) < kernels_reached(entry->unit, entry->function))
            return true;
    return false;
}

/* Guesses whether a function that never gave the right answer is only one step, or does another job. This is
 * asked only of functions that we guessed to be entry functions. */
static bool is_likely_another_job(const Examination *exam, const Entry *entry, const ExaminedEntry *it,
                                  bool another_passes) {
    const int suits = name_suits_workload(entry->name, exam->sweep->workload);
    bool launches_this_job = false;
    for (int i = 0; i < it->pilot.kernel_count; i++)
        launches_this_job |= name_suits_workload(it->pilot.kernels[i], exam->sweep->workload) > 0;
    /* If `main` is right with no other kernel than this function's, then the function is the whole job. */
    bool main_does_more = false;
    for (const LaunchedKernel *by_main = exam->kernels; by_main < exam->kernels + exam->kernel_count;
         by_main++)
        main_does_more |= by_main->is_by_main && (by_main->is_step || it->pilot.kernel_count != 1 ||
                                                  !text_equal(by_main->name, it->pilot.kernels[0]));
    const bool is_named_for_job = suits > 0 || launches_this_job;
    return it->doubt || suits < 0 || (suits == 0 && has_job_as_a_step(entry)) ||
           (exam->main.status == STATUS_OK && main_does_more) ||
           (!is_named_for_job &&
            (another_passes || kernels_reached(entry->unit, entry->function) < exam->inference_count)) ||
           (it->pilot.kernel_count == 1 && !it->pilot.has_steps && exam->inference_count > 1 &&
            !it->binding.returns_output && pb_forms_of(exam->sweep->workload)->section);
}

/* Beside a right `scan_inclusive(float *in, float *out, int n)`, a function that is named for the job and has
 * the same parameters is meant to do the whole job too. */
static bool has_right_twin(const Examination *exam, const Entry *entries, const ExaminedEntry *all,
                           size_t count, size_t index) {
    bool found = false;
    for (size_t i = 0; i < count; i++)
        found |= all[i].pilot.score > RIGHT_NOWHERE &&
                 entries[i].is_on_host[0] == entries[index].is_on_host[0] &&
                 have_same_parameters(entries[i].function, entries[index].function);
    return found && name_suits_workload(entries[index].name, exam->sweep->workload) > 0;
}

/* Whether the function's kernels have no statement, as when a course's template leaves an optional task
 * undone. */
static bool has_only_empty_kernels(const Entry *entry) {
    const Declarations *all = &entry->unit->declarations;
    const bool *reached = declarations_reached(entry->unit, entry->function);
    bool has_code = false;
    for (size_t i = 0; i < all->count; i++)
        has_code |= reached[i] && all->items[i].is_kernel && span_find(all->items[i].body, ";");
    return !has_code;
}

static bool is_run_by_right_main(const Examination *exam, const char *name) {
    const Unit *unit = exam->unit;
    const Declaration *main = host_function_named(unit, "main"), *function = host_function_named(unit, name);
    return exam->main.status == STATUS_OK && main && function &&
           declarations_reached(unit, main)[function - unit->declarations.items];
}

bool entries_examine(Examination *exam, const Entry *entries, const BuiltModule *modules, size_t count,
                     Error *error) {
    Arena *arena = exam->unit->arena;
    ExaminedEntry *all = arena_alloc(arena, (count + 1) * sizeof *all);
    bool one_passes = false;
    for (size_t i = 0; i < count; i++) {
        if (!entry_examine(exam, &entries[i], &modules[i], &all[i], error))
            return false;
        one_passes |= all[i].pilot.score > RIGHT_NOWHERE;
    }
    for (size_t i = 0; i < count; i++) {
        const ExaminedEntry *it = &all[i];
        if (it->question && is_run_by_right_main(exam, it->name) && !exam->request->entry) {
            note_untested(exam, "%s was run only through `main`: %s", it->name, it->question);
        } else if (it->compile_error && exam->unit->missing_count > 0) {
            note_untested(exam, "%s was not run, as %s was not found; add -I FOLDER.", it->name,
                          exam->unit->missing[0]);
        } else if ((it->compile_error && it->completed) ||
                   (!it->is_named && (it->pilot.needs_gpu || it->compile_error) &&
                    (exam->unit->header_count > 0 || !it->compile_error || exam->nvcc_was_asked))) {
            note_untested(exam, "%s was not run, as the CPU device cannot build it on its own%s%s", it->name,
                          it->not_built ? ": " : ".", it->not_built ? it->not_built : "");
        } else if (!it->is_named && !it->compile_error && one_passes && it->pilot.score == RIGHT_NOWHERE &&
                   has_only_empty_kernels(&entries[i])) {
            note_untested(exam,
                          "%s launches a kernel that is still empty, and was left out; --entry %s judges it.",
                          it->name, it->name);
        } else if (!it->is_named && !it->compile_error && it->pilot.score == RIGHT_NOWHERE &&
                   !has_right_twin(exam, entries, all, count, i) &&
                   is_likely_another_job(exam, &entries[i], it, one_passes)) {
            *PUSH(arena, exam->left_out, exam->left_out_count) = *it;
        } else {
            *PUSH(arena, exam->entries, exam->entry_count) = *it;
            for (int k = 0; k < it->pilot.kernel_count; k++)
                note_launched(exam, (LaunchedKernel){it->pilot.kernels[k], it->name, it->pilot.has_steps,
                                                     .is_by_main = false});
        }
    }
    return true;
}

/* Whether the function's one kernel does the whole job at any size, on the arrays that the function was
 * given. The function's failure then lies in how it launches that kernel. */
static bool launches_right_kernel(const Examination *exam, const ExaminedEntry *function) {
    bool does = false;
    for (const ExaminedEntry *it = exam->bare_kernels; it < exam->bare_kernels + exam->bare_kernel_count;
         it++)
        does |= function->pilot.kernel_count == 1 && text_equal(it->name, function->pilot.kernels[0]) &&
                it->pilot.score == RIGHT_AT_BOTH && !it->is_step &&
                launch_does_whole_job(&it->binding.launch) &&
                !*settings_between(exam->unit->arena, exam->sweep->workload, &it->binding.problem,
                                   &function->binding.problem);
    return does && exam->main.status != STATUS_OK &&
           (!function->doubt || function->doubt == layout_was_guessed) &&
           name_suits_workload(function->name, exam->sweep->workload) >= 0;
}

void entries_settle_left_out(Examination *exam) {
    for (ExaminedEntry *it = exam->left_out; it < exam->left_out + exam->left_out_count; it++)
        if (launches_right_kernel(exam, it)) {
            it->doubt = NULL;
            *PUSH(exam->unit->arena, exam->entries, exam->entry_count) = *it;
        } else {
            note_untested(
                exam,
                "%s does not do the whole job when it is called alone, and was left out; --entry %s judges it.",
                it->name, it->name);
        }
}
