#include "bench/source/host/supply.h"

#include "bench/base/file.h"
#include "bench/source/host/transfers.h"

/* Spaces at the end of the input, so that a library's buffer does not reach that end. */
enum { READ_AHEAD_BYTES = 1 << 14 };

static int nth_number(const Supply *supply, int position) {
    return supply->large > 0 && position == supply->enlarged ? supply->large : supply->number;
}

bool supply_has_structure(const Supply *supply) {
    return pb_forms_of(supply->exam->sweep->workload)->input_texts != NULL;
}

static const char *counted_text(const Supply *supply) {
    const int count = nth_number(supply, supply->argument_count);
    Text text = {0};
    text_add(&text, "%d\n", count);
    for (int i = 0; i < count; i++)
        text_add(&text, "%s", supply->form == INPUT_COUNTED_LETTERS ? "a" : "1\n");
    return arena_take(supply->exam->unit->arena, &text);
}

int supply_input_count(const Supply *supply) {
    const int most = supply->large > 0 ? supply->large : supply->number;
    return 16 + (supply->is_long ? 1 : 3) * most *
                    (supply->exam->sweep->workload->size_count > 1 && most <= WHOLE_BLOCKS ? most : 1);
}

static const char *input_text(const Supply *supply) {
    if (supply->form != INPUT_PLENTY)
        return counted_text(supply);
    const int count = supply_input_count(supply);
    Text text = {0};
    if (supply->choice > 0)
        text_add(&text, "%d\n", supply->choice);
    for (int i = 0; i < count; i++)
        text_add(&text, "%d\n", nth_number(supply, supply->argument_count + i));
    text_add(&text, "%*s", READ_AHEAD_BYTES, "");
    return arena_take(supply->exam->unit->arena, &text);
}

/* A picture or an array of bytes cannot be made of our numbers. */
static const char *file_text(const void *input, const char *path) {
    const char *ending = strrchr(path_name(path), '.');
    return !ending || word_in(ending, ".txt .dat .in .csv .raw") ? input : NULL;
}

ArgumentRole supply_role(const Supply *supply, int position) {
    return position < supply->argument_count && !supply->prefixes[position]
               ? argument_role(supply->exam->unit, pb_forms_of(supply->exam->sweep->workload), position)
               : ROLE_UNKNOWN;
}

static const char *argument_text(const Supply *supply, int position) {
    const ArgumentRole role = supply_role(supply, position);
    if (role == ROLE_SHARE || role == ROLE_SOURCE)
        return role == ROLE_SHARE ? "0.5" : "0";
    int number = role == ROLE_FILTER ? ODD : role == ROLE_REPEATS ? 1 : nth_number(supply, position);
    if (role == ROLE_METHOD) {
        const int method = supply_next_method(supply, position, supply->first_method - 1);
        number = method == NONE ? number : method;
    }
    return arena_format(supply->exam->unit->arena, "%s%d",
                        supply->prefixes[position] ? supply->prefixes[position] : "", number);
}

/* The input is also a file that is named as the first number, so that an argument serves as a file's name
 * too. A program that wants a matrix must find that file missing, so that we learn of it. The caller frees
 * the arguments. */
Invocation supply_invocation(const Supply *supply) {
    Invocation invocation = {supply->module, .input = input_text(supply),
                             .input_name =
                                 supply_has_structure(supply)
                                     ? "standard input"
                                     : arena_format(supply->exam->unit->arena, "%d", nth_number(supply, 0))};
    for (int i = 0; i < supply->argument_count; i++)
        words_add(&invocation.arguments, "%s", argument_text(supply, i));
    invocation.context = invocation.input;
    invocation.is_unwatched = supply->is_long;
    invocation.runs_edges_only = supply->runs_edges_only;
    invocation.file_text = supply->has_files ? file_text : NULL;
    return invocation;
}

bool supply_run(const Supply *supply, MainRun *run) {
    Invocation invocation = supply_invocation(supply);
    Text given = {0};
    for (int i = 0; i < supply->argument_count; i++)
        text_add(&given, "%s %s", i == 0 ? "the arguments" : "", invocation.arguments.items[i]);
    const bool ran = main_run(supply->exam, &invocation, run, supply->error);
    if (supply->choice > 0)
        text_add(&given, "%sthe choice %d", given.length > 0 ? ", " : "", supply->choice);
    if (supply->form != INPUT_PLENTY)
        text_add(&given, "%sa file that holds the count %d and as many %s", given.length > 0 ? ", and " : "",
                 nth_number(supply, supply->argument_count),
                 supply->form == INPUT_COUNTED_LETTERS ? "letters" : "numbers");
    else if (run->has_read_input || (supply->large > 0 && supply->enlarged >= supply->argument_count))
        text_add(&given, "%sthe numbers %d %d %d ... %s", given.length > 0 ? ", and " : "",
                 nth_number(supply, supply->argument_count), nth_number(supply, supply->argument_count + 1),
                 nth_number(supply, supply->argument_count + 2),
                 run->has_read_file    ? "in place of a file that is not there"
                 : run->has_read_input ? "on its standard input"
                                       : "in a file of that name");
    run->exam.main_was_supplied = given.length > 0;
    if (given.length > 0)
        result_add_note(&run->exam.main, "Note: `main` was given %s.", given.data);
    text_free(&given);
    words_free(&invocation.arguments);
    return ran;
}

/* A matrix that is read from our numbers may have indices that mean nothing. One that the program makes
 * itself has only taken its size from them. */
bool supply_is_own_failure(const Supply *supply, const MainRun *run) {
    if (text_equal(run->exam.main.diagnosis.pattern, finding_kind_name(FINDING_COPY)))
        return true;
    if (run->has_wrong_values || run->overruns_block || run->failure == FINDING_KERNEL_FAULT ||
        run->failure == FINDING_UNSET)
        return !supply_has_structure(supply) ||
               !(run->has_read_input || unit_reads_files(supply->exam->unit));
    /* A menu that never gets its answer prints for ever, but only once it has read everything. */
    return run->failure <= FINDING_RACE || (run->failure == FINDING_FLOOD && run->has_input_left);
}
