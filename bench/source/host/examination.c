#include "bench/source/host/examination.h"

#include "bench/base/fork.h"
#include "bench/source/host/calls.h"
#include "bench/source/module/build.h"
#include "bench/source/module/copy.h"

#include <math.h>
#include <stdlib.h>

void note_untested(Examination *exam, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = text_vformat(format, arguments);
    va_end(arguments);
    Arena *arena = exam->unit->arena;
    *PUSH(arena, exam->untested, exam->untested_count) = arena_copy(arena, text, strlen(text));
    free(text);
}

void note_launched(Examination *exam, LaunchedKernel kernel) {
    Arena *arena = exam->unit->arena;
    kernel.name = arena_copy(arena, kernel.name, strlen(kernel.name));
    *PUSH(arena, exam->kernels, exam->kernel_count) = kernel;
}

static void learn_from_kernels(Examination *exam) {
    exam->problem = sweep_problem(exam->sweep, 0);
    for (const Inference *inferred = exam->inferences + exam->inference_count;
         inferred-- > exam->inferences;) {
        for (size_t i = 0; i < inferred->trace.constant_count; i++) {
            const double value = expr_value(inferred->trace.constants[i]->expr);
            if (value >= 1 && value < 1e10 && value == floor(value))
                *PUSH(exam->unit->arena, exam->numbers, exam->number_count) =
                    (NamedNumber){inferred->trace.constants[i]->name, (int64_t)value};
        }
        for (int i = 0; !inferred->question && !inferred->symbols.forms->needs_its_launch &&
                        i < exam->sweep->workload->param_count;
             i++)
            if (inferred->learnt[i] || inferred->only_learnt[i])
                exam->problem.param[i] = inferred->symbols.problem.param[i];
        exam->has_unusual_layout |= kernel_has_unusual_layout(inferred);
    }
}

/* A file with no `main` may count on the file that includes it for the commonest headers. */
const char *whole_program_source(const Unit *unit) {
    const Copy copy = copy_select_host(unit, NULL);
    Text text = {0};
    text_add(&text, "%s", host_function_named(unit, "main") ? "" : USUAL_HEADERS);
    text_add_copy(&text, &copy);
    return arena_take(unit->arena, &text);
}

static EntryCode code_to_compile(const Entry *entry) {
    const Copy copy = copy_select_host(entry->unit, entry->function);
    Text alone = {0};
    text_add_copy(&alone, &copy);
    return (EntryCode){.source = copy_to_compile(&copy), .alone = arena_take(entry->unit->arena, &alone)};
}

/* Builds a module for each entry function that has a binding. The last module is the whole program's, unless
 * `program` is NULL. */
static BuiltModule *build_modules(const Examination *exam, const Entry *entries, size_t count,
                                  const char *program, Error *error) {
    Arena *arena = exam->unit->arena;
    EntryCode *codes = arena_alloc(arena, (count + 1) * sizeof *codes);
    BuiltModule *modules = arena_alloc(arena, (count + 1) * sizeof *modules);
    for (size_t i = 0; i < count; i++)
        if (entries[i].binding_count > 0)
            codes[i] = entry_code(&entries[i], NULL);
        else if (entries[i].kernel && !exam->nvcc_was_asked)
            codes[i] = code_to_compile(&entries[i]);
    Compiler compiler = {0};
    bool ok = count == 0 || compiler_open(&(DeviceInfo){.kind = DEVICE_CPU}, &compiler, error);
#pragma omp parallel for schedule(dynamic) num_threads(process_cores()) if (count + (program != NULL) > 1)
    for (size_t i = 0; i < (ok ? count + 1 : 0); i++) {
        char *path = NULL;
        thread_busy_begin();
        if (i == count && program)
            path = build_whole_program(program, &modules[i].error);
        else if (codes[i].source)
            path = build_for_cpu(&compiler, codes[i].source,
                                 program || exam->nvcc_was_asked ? NULL : codes[i].alone, &modules[i].error);
        else
            error_set(&modules[i].error, EXIT_INPUT, "It uses inline PTX or a library that needs a GPU.");
        modules[i].path = path;
        thread_busy_end();
    }
    compiler_close(&compiler);
    for (BuiltModule *it = modules; it <= modules + count; it++) {
        char *path = it->path;
        if (ok && !path && it->error.status == EXIT_MACHINE)
            ok = fail(error, EXIT_MACHINE, "%s", it->error.message);
        it->path = path ? arena_copy(arena, path, strlen(path)) : NULL;
        free(path);
    }
    return ok ? modules : NULL;
}

/* Whether the file has code that no kernel and no entry function uses, and that no row would therefore
 * compile. */
static bool has_other_code(const Examination *exam, const Entry *entries, size_t count) {
    const Declarations *all = &exam->unit->declarations;
    bool *is_used = arena_alloc(exam->unit->arena, all->count + 1);
    for (const Declaration *it = all->items; it < all->items + all->count; it++) {
        bool is_row = it->is_kernel;
        for (size_t i = 0; i < count; i++)
            is_row |= entries[i].function == it && entries[i].is_named;
        const bool *reached = is_row ? declarations_reached(exam->unit, it) : NULL;
        is_used[it - all->items] |= is_row || it->kind == DECLARES_USING || it->kind == DECLARES_SCOPE;
        for (size_t i = 0; reached && i < all->count; i++)
            is_used[i] |= reached[i];
    }
    return memchr(is_used, false, all->count) != NULL;
}

static bool build_and_examine(const Examination *exam, const Entry *entry, ExaminedEntry *examined,
                              Error *error) {
    const BuiltModule *module = build_modules(exam, entry, 1, NULL, error);
    return module && entry_examine(exam, entry, module, examined, error);
}

/* A single block may be meant to follow the size, as in `<<<1, n>>>`. So a kernel that is also right with
 * half the block at half the size is checked in just that way. */
static bool repeat_own_launches(Examination *exam, const Entry *entries, Error *error) {
    for (size_t i = 0; i < exam->bare_kernel_count; i++) {
        Entry entry = entries[i];
        ExaminedEntry repeated, halved = {0};
        if (!own_launch_bind(exam, &exam->bare_kernels[i], &entry))
            continue;
        if (!build_and_examine(exam, &entry, &repeated, error))
            return false;
        if (repeated.pilot.score == RIGHT_NOWHERE)
            continue;
        if (own_launch_halve(repeated.binding, &entry) && !build_and_examine(exam, &entry, &halved, error))
            return false;
        ExaminedEntry *it = &exam->bare_kernels[i];
        *it = halved.pilot.score > RIGHT_NOWHERE ? halved : own_launch_at_any_size(&entry, repeated);
        it->is_first_binding = false;
        it->pilot.score = RIGHT_AT_WHOLE_TILES; /* it was tried at one size only */
    }
    return true;
}

static bool try_launches(Examination *exam, Error *error) {
    size_t count;
    const Entry *kernels = bare_kernels_find(exam, &count);
    const BuiltModule *modules = build_modules(exam, kernels, count, NULL, error);
    return modules && bare_kernels_examine(exam, kernels, modules, count, error) &&
           repeat_own_launches(exam, kernels, error);
}

static bool has_a_verdict(const Examination *exam) {
    bool has = exam->entry_count > 0;
    for (const ExaminedEntry *it = exam->bare_kernels; it < exam->bare_kernels + exam->bare_kernel_count;
         it++)
        has |= !it->question && (!it->doubt || it->pilot.score > RIGHT_NOWHERE);
    return has;
}

bool host_examine(Examination *exam, Error *error) {
    Unit *unit = exam->unit;
    learn_from_kernels(exam);
    exam->main_problem = exam->problem;
    exam->completed = completion_read(exam);
    size_t count;
    const Entry *entries = entries_find(exam, &count);
    /* A file with no `main` is built as a whole only to see that it compiles. */
    const bool has_main = host_function_named(unit, "main") != NULL;
    const bool builds_whole =
        request_tests_main(exam->request) &&
        (has_main || (unit_is_self_contained(unit) && has_other_code(exam, entries, count)));
    const BuiltModule *modules =
        build_modules(exam, entries, count, builds_whole ? whole_program_source(unit) : NULL, error);
    if (!modules)
        return false;
    const BuiltModule *whole = &modules[count];
    exam->nvcc_was_asked = whole->path != NULL;
    const bool is_refused = builds_whole && !whole->path && whole->error.status == EXIT_KERNEL;
    if ((builds_whole && (has_main || is_refused) && !main_examine(exam, whole, error)) ||
        !entries_examine(exam, entries, modules, count, error))
        return false;
    const PbForms *forms = pb_forms_of(exam->sweep->workload);
    exam->has_tried_launches = forms->needs_its_launch && !request_states_launch(exam->request) &&
                               !exam->request->entry && exam->main.status != STATUS_COMPILE_ERROR;
    if (exam->has_tried_launches && !try_launches(exam, error))
        return false;
    entries_settle_left_out(exam);
    return !exam->has_tried_launches || has_main || !request_tests_main(exam->request) ||
           has_a_verdict(exam) || main_examine_caller(exam, error);
}
