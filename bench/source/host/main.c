/* Gives the verdict on a program's `main`. */
#include "bench/source/describe.h"
#include "bench/source/host/main_run.h"
#include "bench/source/host/unset_arrays.h"
#include "bench/source/module/build.h"

#include <stdlib.h>

static bool run_main(const Examination *exam, const char *module, MainRun *run, Error *error) {
    return main_run_supplied(exam, module, run, error) && main_run_smaller(exam, run, error);
}

#define SAMPLES_HEADERS "helper_cuda.h helper_functions.h helper_string.h helper_timer.h"

/* Builds the program again from another reading of its file, which becomes `other->unit`. The module has no
 * path if that adds nothing or does not compile. Returns false only if the machine is at fault. */
static bool build_again(Reading reading, Examination *other, BuiltModule *module, Error *error) {
    Arena *arena = other->unit->arena;
    const size_t count = other->unit->tokens.count;
    *module = (BuiltModule){0};
    other->unit = NEW(arena, Unit);
    if (unit_read(arena, reading, other->unit, &module->error) && other->unit->tokens.count != count)
        module->path = build_whole_program(whole_program_source(other->unit), &module->error);
    return module->path || module->error.status != EXIT_MACHINE ||
           fail(error, EXIT_MACHINE, "%s", module->error.message);
}

/* Runs the program again, joined with the source files of its headers. Files that were written to be compiled
 * apart may not compile as one, and `run` then stays as it is. */
static bool run_with_companions(const Examination *exam, MainRun *run, Error *error) {
    Examination joined = *exam;
    Reading reading = exam->unit->reading;
    reading.adds_companions = true;
    BuiltModule module;
    bool ok = build_again(reading, &joined, &module, error);
    if (!module.path)
        return ok;
    result_free(&run->exam.main);
    ok = run_main(&joined, module.path, run, error);
    result_add_note(&run->exam.main,
                    "Note: `main` was built with the source files that are named after its headers.");
    free(module.path);
    return ok;
}

static bool examine_built(Examination *exam, const char *module, Error *error) {
    Unit *unit = exam->unit;
    MainRun run;
    const bool ok = run_main(exam, module, &run, error) &&
                    (!run.lacks_definition || run_with_companions(exam, &run, error));
    result_free(&exam->main);
    *exam = run.exam;
    exam->unit = unit;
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

/* Runs a program that lacks a well-known header, with ours in its place. Ours for libwb imports only plain
 * vectors. Sets `*is_settled` if the program could then be built, or is at fault. */
static bool examine_with_stand_ins(Examination *exam, bool *is_settled, Error *error) {
    const PbForms *forms = pb_forms_of(exam->sweep->workload);
    Reading reading = exam->unit->reading;
    reading.stand_ins = forms->needs_its_launch && !forms->has_filter && !forms->input_texts
                            ? SAMPLES_HEADERS " wb.h"
                            : SAMPLES_HEADERS;
    Examination other = *exam;
    BuiltModule module;
    bool ok = build_again(reading, &other, &module, error);
    *is_settled = module.path || (module.error.status == EXIT_KERNEL && is_stray_text(exam->unit));
    if (module.path) {
        ok = examine_built(&other, module.path, error);
        other.unit = exam->unit;
        *exam = other;
        result_add_note(&exam->main,
                        "Note: `main` was built with stand-ins for the headers that are missing.");
    } else if (*is_settled) {
        blame_compile_error(exam, &module.error);
    }
    free(module.path);
    return ok;
}

bool main_examine(Examination *exam, const BuiltModule *module, Error *error) {
    if (module->path)
        return examine_built(exam, module->path, error);
    if (module->error.status == EXIT_KERNEL) {
        blame_compile_error(exam, &module->error);
        return true;
    }
    bool is_settled = false;
    if (strstr(module->error.message, "was not found") && !examine_with_stand_ins(exam, &is_settled, error))
        return false;
    /* The message may begin with a position in our copy of the file, which means nothing to the author. */
    const char *why = module->error.message, *place = why[0] == '/' ? strstr(why, ": ") : NULL;
    why = place ? place + strlen(": ") : why;
    if (!is_settled)
        note_untested(exam, "`main` was not run. %.*s", (int)strcspn(why, "\n"), why);
    return true;
}
