/* Runs each of the methods that an argument of a program picks, as in `method = atoi(argv[2])`. */
#include "bench/source/host/supply.h"

enum { LAST_METHOD = 9 };

int supply_next_method(const Supply *supply, int position, int after) {
    for (int method = after + 1; method <= LAST_METHOD; method++)
        if (argument_is_tested_for(supply->exam->unit, position, method))
            return method;
    return NONE;
}

/* An argument may pick one of several methods. This runs each that the program knows, from
 * `supply.first_method` on, and the first that fails gives the verdict. A method that launches nothing, such
 * as the CPU's, is passed over. */
static bool try_methods(Supply supply, int position, MainRun *run) {
    for (int method = supply_next_method(&supply, position, supply.first_method - 1);
         method != NONE && !main_run_fails(run); method = supply_next_method(&supply, position, method)) {
        MainRun other;
        supply.first_method = method;
        const bool ran =
            supply_run(&supply, &other) && (other.launches == 0 || supply_confirm(supply, &other));
        const bool is_right = other.exam.main.status == STATUS_OK, is_slow = other.is_slow;
        if (ran && other.launches > 0 &&
            (main_run_fails(&other) || (is_right && run->exam.main.status != STATUS_OK))) {
            main_run_replace(run, &other);
        } else {
            if (is_right)
                result_add_note(&run->exam.main, "Note: It is also right with %d as argument %d.", method,
                                position + 1);
            else if (other.launches > 0)
                note_untested(&run->exam, "With %d as argument %d, the values of `main` were not judged.",
                              method, position + 1);
            result_free(&other.exam.main);
        }
        if (!ran || is_slow)
            return ran;
    }
    return true;
}

int supply_method_position(const Supply *supply, int argument_count) {
    Supply all = *supply;
    all.argument_count = argument_count;
    for (int i = 0; i < argument_count; i++)
        if (supply_role(&all, i) == ROLE_METHOD && supply_next_method(&all, i, -1) != NONE)
            return i;
    return NONE;
}

bool supply_confirm_each_method(Supply supply, MainRun *run) {
    const int position = supply_method_position(&supply, supply.argument_count);
    if (position != NONE && run->launches == 0 && run->failure == FINDING_UNWRITTEN)
        supply_withdraw(&supply, run);
    if (!supply_confirm(supply, run))
        return false;
    if (position == NONE)
        return true;
    const int done = supply_next_method(&supply, position, supply.first_method - 1);
    supply.first_method = done + 1;
    return done == NONE || try_methods(supply, position, run);
}

bool supply_optional_methods(Supply supply, MainRun *run) {
    const int position = supply_method_position(&supply, MOST_ARGUMENTS);
    supply.argument_count = position + 1;
    return position == NONE || try_methods(supply, position, run);
}
