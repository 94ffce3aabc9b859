/* Gives the verdict on a program's `main`. */
#include "bench/base/file.h"
#include "bench/source/describe.h"
#include "bench/source/host/calls.h"
#include "bench/source/host/main_run.h"
#include "bench/source/host/unset_arrays.h"
#include "bench/source/module/build.h"
#include "bench/source/module/copy.h"

#include <ctype.h>
#include <stdlib.h>

static bool run_main(const Examination *exam, const char *module, MainRun *run, Error *error) {
    return main_run_supplied(exam, module, run, error) && main_run_smaller(exam, run, error) &&
           main_run_ragged(exam, run, error) && main_run_with_arguments(exam, module, run, error);
}

static bool examine_built(Examination *exam, Unit *unit, const char *module, bool *lacks_definition,
                          Error *error) {
    Examination trial = *exam;
    trial.unit = unit;
    MainRun run;
    const bool ok = run_main(&trial, module, &run, error);
    *lacks_definition = run.lacks_definition;
    run.exam.unit = exam->unit;
    result_free(&exam->main);
    *exam = run.exam;
    if (!status_is_failure(exam->main.status))
        unset_arrays_blame(unit, &exam->main);
    return ok;
}

static void blame_compile_error(Examination *exam, const Error *error) {
    result_set_status(&exam->main, STATUS_COMPILE_ERROR, "%s",
                      describe_compile_error(exam->unit->arena, exam->unit->reading.path, error->message));
}

/* A stand-in lacks many of its library's names, but that cannot make text after the last brace a mistake. */
static bool is_stray_text(const Unit *unit) {
    const Token *last = unit->tokens.items + unit->tokens.count - 1;
    return unit->tokens.count > 0 && last->kind == TOKEN_MARK && !is_any(last, "} ; )");
}

/* Whether the first error is a missing semicolon in one of the file's own functions. No missing header can
 * cause that. */
static bool lacks_semicolon(const Unit *unit, const char *messages) {
    const char *error = describe_first_error(unit->arena, messages), *name = path_name(unit->reading.path);
    const char *expected = strstr(error, "error: expected"),
               *semicolon = expected ? strchr(expected, ';') : NULL, *before = strstr(error, " before ");
    if (!semicolon || (before && before < semicolon) || !text_starts_with(error, name))
        return false;
    const long line = strtol(error + strlen(name) + 1, NULL, 10);
    const Declarations *all = &unit->declarations;
    for (const Declaration *it = all->items; it < all->items + all->count; it++)
        if (it->kind == DECLARES_FUNCTION && !span_is_empty(it->body) &&
            text_equal(path_name(it->body.begin->file), name) && it->body.begin->line < line &&
            line <= it->body.end[-1].line)
            return true;
    return false;
}

/* Whether the first error is an undeclared variable such as `gridSize`, in a file whose missing headers all
 * have stand-ins. The real headers would not have declared it either, since they hold only functions, types
 * and constants in capitals. */
static bool lacks_variable(const Unit *completed, const char *messages) {
    const char *error = describe_first_error(completed->arena, messages), *quote = strpbrk(error, "\"'");
    if (!quote || !(strstr(error, "is undefined") || strstr(error, "was not declared")) ||
        !completed->has_stand_ins || !unit_is_self_contained(completed))
        return false;
    const char *name = arena_copy(completed->arena, quote + 1, strcspn(quote + 1, "\"'"));
    const Token *use = span_find(tokens_span(completed->tokens), name);
    return use && islower((unsigned char)*name) && !text_starts_with(name, "wb") &&
           !word_in(name, STANDARD_NAMES " cin") && is_any(use + 1, ", ; ) > >> [ . = +");
}

/* Builds the completed file and runs it. If it does not compile, that is seldom the author's fault, and
 * `*failure` is then set to the first error. */
static bool examine_completed(Examination *exam, Unit *completed, const char **failure, Error *error) {
    Error refusal;
    char *module = build_whole_program(whole_program_source(completed), &refusal);
    if (!module && refusal.status == EXIT_MACHINE)
        return fail(error, EXIT_MACHINE, "%s", refusal.message);
    if (!module) {
        if (refusal.status == EXIT_KERNEL &&
            (is_stray_text(exam->unit) || lacks_semicolon(exam->unit, refusal.message) ||
             lacks_variable(completed, refusal.message)))
            blame_compile_error(exam, &refusal);
        else
            *failure = describe_first_error(exam->unit->arena, refusal.message);
        return true;
    }
    bool lacks_definition;
    const bool ok = examine_built(exam, completed, module, &lacks_definition, error);
    result_add_note(&exam->main, "%s", completion_describe(completed, "main"));
    free(module);
    return ok;
}

bool main_examine(Examination *exam, const BuiltModule *module, Error *error) {
    const char *failure = NULL;
    if (module->path) {
        const size_t untested_count = exam->untested_count;
        bool lacks_definition;
        if (!examine_built(exam, exam->unit, module->path, &lacks_definition, error))
            return false;
        if (!lacks_definition || !exam->completed || exam->completed->sibling_count == 0)
            return true;
        exam->untested_count = untested_count;
        const bool ok = examine_completed(exam, exam->completed, &failure, error);
        if (failure)
            note_untested(exam, "`main` was not run, as it does not compile as one with %s: %s",
                          path_name(exam->completed->siblings[0]), failure);
        return ok;
    }
    if (module->error.status == EXIT_KERNEL) {
        blame_compile_error(exam, &module->error);
        return true;
    }
    const bool may_do_without = exam->completed && unit_lacks_headers(exam->unit);
    if (may_do_without && !examine_completed(exam, exam->completed, &failure, error))
        return false;
    const char *why = module->error.message;
    const bool tells_more = failure && strstr(why, "was not found");
    if (!may_do_without || failure)
        note_untested(exam, "`main` was not run. %.*s%s%s", (int)strcspn(why, "\n"), why,
                      tells_more ? " Without it: " : "", tells_more ? failure : "");
    return true;
}

bool main_examine_caller(Examination *exam, Error *error) {
    Unit *joined = completion_read_with_caller(exam);
    const char *failure = NULL;
    const bool ok = !joined || examine_completed(exam, joined, &failure, error);
    if (failure)
        note_untested(exam, "The `main` of %s was not run: %s",
                      path_name(host_function_named(joined, "main")->names[0]->file), failure);
    return ok;
}
