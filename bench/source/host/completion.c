/* Reads a file again with what its host code lacks: stand-ins for headers, and its siblings' definitions. */
#include "bench/base/file.h"
#include "bench/source/host/calls.h"
#include "bench/source/host/examination.h"
#include "bench/source/module/copy.h"

#define USUAL_STAND_INS "helper_cuda.h helper_functions.h helper_string.h helper_timer.h conio.h windows.h"

static Unit *read_again(const Examination *exam, Joins joins) {
    const PbForms *forms = pb_forms_of(exam->sweep->workload);
    Reading reading = exam->unit->reading;
    reading.joins = joins;
    /* Our stand-in for libwb imports vectors of one length, which does not suit a filter. */
    reading.stand_ins =
        forms->needs_its_launch && !forms->has_filter ? USUAL_STAND_INS " wb.h" : USUAL_STAND_INS;
    Unit *unit = NEW(exam->unit->arena, Unit);
    Error ignored;
    return unit_read(exam->unit->arena, reading, unit, &ignored) ? unit : NULL;
}

Unit *completion_read(const Examination *exam) {
    const bool lacks_headers = unit_lacks_headers(exam->unit);
    Unit *unit =
        lacks_headers || unit_undefined(exam->unit, JOINS_ALL).count > 0 ? read_again(exam, JOINS_ALL) : NULL;
    return unit && (lacks_headers || unit->sibling_count > exam->unit->sibling_count) ? unit : NULL;
}

/* A program with kernels of other files may run those in place of this file's, or fail by their fault. */
Unit *completion_read_with_caller(const Examination *exam) {
    Unit *unit = read_again(exam, JOINS_CALLER);
    const Declaration *main = unit ? host_function_named(unit, "main") : NULL;
    if (!main)
        return NULL;
    const bool *reached = declarations_reached(unit, main);
    bool has_own_kernel = false;
    for (size_t i = 0; i < unit->declarations.count; i++) {
        const Declaration *it = &unit->declarations.items[i];
        if (it->is_kernel && !span_is_empty(it->body) && !unit_definition_of(exam->unit, it))
            return NULL;
        has_own_kernel |= it->is_kernel && reached[i];
    }
    return has_own_kernel ? unit : NULL;
}

static const char *code_of(const Unit *unit, const Declaration *function) {
    const Copy copy = copy_select_host(unit, function);
    Text text = {0};
    text_add_stand_ins(&text, &copy);
    for (size_t i = 0; i < unit->tokens.count; i++)
        if (copy.is_kept[i])
            text_add(&text, "%s", unit->tokens.items[i].text);
    return arena_take(unit->arena, &text);
}

void completion_apply(const Examination *exam, Entry *entry) {
    const Declaration *twin = exam->completed ? unit_definition_of(exam->completed, entry->function) : NULL;
    if (twin && twin->names[0]->line == entry->function->names[0]->line &&
        !text_equal(code_of(exam->completed, twin), code_of(entry->unit, entry->function))) {
        entry->unit = exam->completed;
        entry->function = twin;
    }
}

const char *completion_describe(const Unit *unit, const char *function) {
    Text text = {0};
    text_add(&text, "Note: `%s` was built with ", function);
    if (unit_lacks_headers(unit) || unit->sibling_count == 0)
        text_add(&text, "stand-ins for the headers that are missing%s",
                 unit->sibling_count > 0 ? ", and with " : "");
    for (size_t i = 0; i < unit->sibling_count; i++)
        text_add(&text, "%s%s", i == 0 ? "what it needs of " : ", ", path_name(unit->siblings[i]));
    text_add(&text, ".");
    return arena_take(unit->arena, &text);
}
