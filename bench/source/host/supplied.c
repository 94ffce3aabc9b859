/* Runs a program that takes its size from its arguments or its standard input, as in `n = atoi(argv[1])` or
 * `scanf("%d", &n)`. Nothing says what each number means, so all get one value, and a failure counts only if
 * another meaning could not explain it. The data that it reads do not matter, since ours replace them. */
#include "bench/source/host/calls.h"
#include "bench/source/host/supply.h"
#include "bench/source/host/transfers.h"
#include "bench/source/infer/probe.h"

enum { MOST_CHOICES = 4, QUICK_SECONDS = 2 };

/* Where a kernel's own indices show its launch, it can be judged well with no `main`. */
static bool takes_numbers_for_files(const Supply *supply) {
    return pb_forms_of(supply->exam->sweep->workload)->needs_its_launch && !supply_has_structure(supply);
}

/* Whether the program would get further with a matrix or a graph to read. */
static bool wants_structure(const Supply *supply, const MainRun *run) {
    return supply_has_structure(supply) &&
           (run->has_read_input || (run->lacks_file && run->exam.main.status == STATUS_SKIPPED));
}

static bool run_instead(const Supply *supply, MainRun *run) {
    result_free(&run->exam.main);
    return supply_run(supply, run);
}

/* Takes the options from comparisons such as `strncmp(argv[i], "--size=", 7)`. */
static void take_options(Supply *supply) {
    const Span body = host_function_named(supply->exam->unit, "main")->body;
    for (const Token *token = body.begin; token < body.end && supply->argument_count < MOST_ARGUMENTS;
         token++)
        if (text_starts_with(token->text, "\"-") && text_ends_with(token->text, "=\"") &&
            !strchr(token->text, ' '))
            supply->prefixes[supply->argument_count++] =
                arena_copy(supply->exam->unit->arena, token->text + 1, strlen(token->text) - 2);
}

/* Gives ever more arguments, from `fewest` on, until the program gets going. If it never does, it is left
 * with none. */
static bool find_arguments(Supply *supply, int fewest, MainRun *run) {
    Supply trial = *supply;
    take_options(&trial);
    trial.has_files = takes_numbers_for_files(supply);
    const int most = main_takes_arguments(supply->exam->unit) ? MOST_ARGUMENTS : 0;
    for (trial.argument_count = trial.argument_count > 0 ? trial.argument_count : fewest;
         trial.argument_count <= most; trial.argument_count++) {
        MainRun other;
        trial.first_method = 0;
        bool ran = supply_run(&trial, &other);
        /* The first method may be the CPU's, which launches nothing. */
        const int position = supply_method_position(&trial, trial.argument_count);
        if (ran && position != NONE && other.launches == 0) {
            result_free(&other.exam.main);
            trial.first_method = supply_next_method(&trial, position, -1) + 1;
            ran = supply_run(&trial, &other);
        }
        if (ran && (other.has_begun || wants_structure(supply, &other))) {
            *supply = trial;
            main_run_replace(run, &other);
            return true;
        }
        result_free(&other.exam.main);
        if (!ran || other.is_slow)
            return ran;
    }
    return true;
}

void supply_withdraw(const Supply *supply, MainRun *run) {
    result_free(&run->exam.main);
    run->exam = *supply->exam;
    run->exam.main = result_blank();
    run->exam.main.status = STATUS_SKIPPED;
    run->is_partly_run = false;
    note_untested(
        &run->exam,
        "`main` fails on numbers that were made up for its arguments or its standard input, which is no verdict; `pmpp-bench exec FILE.cu -- ARGUMENTS < INPUT` gives it yours.");
}

/* After a failure, tries other numbers. `run` becomes the first run that does not fail. If there is none,
 * `*stands` says whether the failure is the program's own. */
static bool try_other_numbers(Supply *supply, MainRun *run, bool *stands) {
    const bool is_vector = supply->exam->sweep->workload->axes[1] == PB_NO_AXIS;
    const int others[] = {is_vector ? WHOLE_BLOCKS : WHOLE_BLOCKS / 2, ODD};
    /* Arguments that it does not take for sizes may leave it with rubbish, as a missing file does. */
    *stands = supply_is_own_failure(supply, run) &&
              (main_run_has_side(run, USUAL, USUAL) ||
               (supply->argument_count == 0 && !unit_reads_files(supply->exam->unit)));
    const bool is_pointer = run->failure == FINDING_HOST_POINTER || run->failure == FINDING_DEVICE_POINTER;
    int failures = 1;
    bool is_slow = run->is_slow;
    for (int i = 0; i < PB_COUNT(others) && !is_slow && !(*stands && is_pointer); i++) {
        MainRun other;
        supply->number = others[i];
        const bool ran = supply_run(supply, &other);
        if (ran && other.has_begun && !main_run_fails(&other)) {
            main_run_replace(run, &other);
            return true;
        }
        failures += supply_is_own_failure(supply, &other);
        is_slow = other.is_slow;
        result_free(&other.exam.main);
        if (!ran)
            return false;
    }
    *stands &= failures > 1 || is_pointer;
    return true;
}

/* The numbers that the program first ran on may have described no matrix, so that run's failure is withdrawn.
 */
static bool supply_structure(const Supply *supply, MainRun *run) {
    if (main_run_fails(run) && run->failure != FINDING_HOST_POINTER && run->failure != FINDING_DEVICE_POINTER)
        supply_withdraw(supply, run);
    Invocation invocation = supply_invocation(supply);
    const bool ran = main_run_on_sparse_texts(supply->exam, invocation, run, supply->error);
    words_free(&invocation.arguments);
    return ran;
}

bool supply_confirm(Supply supply, MainRun *run) {
    if (!run->has_begun || !run->exam.main_was_supplied)
        return true;
    const bool has_failed = main_run_fails(run);
    bool stands = false;
    if (has_failed && !try_other_numbers(&supply, run, &stands))
        return false;
    if (main_run_fails(run)) {
        if (!stands)
            supply_withdraw(&supply, run);
        return true;
    }
    bool is_confirmed;
    if (!supply_larger_sizes(supply, run, &is_confirmed))
        return false;
    if (has_failed && !is_confirmed && !main_run_fails(run))
        supply_withdraw(&supply, run);
    return supply_as_logarithm(supply, run);
}

/* A program may first ask which of its methods to use. The first choice that fails gives the verdict. */
static bool try_menu(Supply supply, MainRun *run) {
    supply.number = USUAL;
    for (supply.choice = 1; supply.choice <= MOST_CHOICES && !main_run_fails(run); supply.choice++) {
        MainRun other;
        const bool ran = supply_run(&supply, &other) && supply_confirm(supply, &other);
        if (ran && other.has_begun && (!run->has_begun || other.exam.main.status != STATUS_OK))
            main_run_replace(run, &other);
        else
            result_free(&other.exam.main);
        if (!ran || !other.has_begun || other.is_slow)
            return ran;
    }
    return true;
}

/* A filter of 32 cells a side fits no problem, though nothing goes wrong with it. */
static bool try_odd_number(Supply *supply, MainRun *run) {
    if (!run->has_begun || !run->exam.main_was_supplied || run->exam.main.status != STATUS_SKIPPED ||
        run->is_slow || supply->number == ODD)
        return true;
    Supply odd = *supply;
    odd.number = ODD;
    MainRun other;
    const bool ran = supply_run(&odd, &other);
    if (ran && other.exam.main.status == STATUS_OK) {
        *supply = odd;
        main_run_replace(run, &other);
    } else {
        result_free(&other.exam.main);
    }
    return ran;
}

/* A program may read a file to its end, and insist that it holds as many values as its first line says. */
static bool try_counted_files(Supply *supply, MainRun *run) {
    const Unit *unit = supply->exam->unit;
    if (run->has_begun || run->is_slow || !takes_numbers_for_files(supply) || !unit_reads_files(unit))
        return true;
    const bool reads_letters = span_find(host_function_named(unit, "main")->body, "fgetc getc");
    Supply counted = {supply->exam, supply->module, supply->error,
                      .form = reads_letters ? INPUT_COUNTED_LETTERS : INPUT_COUNTED_NUMBERS, .number = USUAL};
    const bool ran = find_arguments(&counted, 0, run);
    *supply = run->has_begun ? counted : *supply;
    return ran;
}

bool main_run_supplied(const Examination *exam, const char *module, MainRun *run, Error *error) {
    Supply supply = {exam, module, error, .number = USUAL};
    if (!supply_run(&supply, run))
        return false;
    supply.has_files = !run->has_begun && run->lacks_file && takes_numbers_for_files(&supply);
    if (supply.has_files && !run_instead(&supply, run))
        return false;
    if (!run->has_begun && !run->is_slow && !wants_structure(&supply, run) &&
        !find_arguments(&supply, 1, run))
        return false;
    /* An argument may be a logarithm, or the number of a method, for which the first number is too large. */
    Supply small = supply;
    small.number = ODD;
    if (!run->has_begun && !run->has_read_input && !run->is_slow && takes_numbers_for_files(&supply)) {
        if (!find_arguments(&small, 1, run))
            return false;
        supply = run->has_begun ? small : supply;
    }
    if (!try_counted_files(&supply, run))
        return false;
    if (wants_structure(&supply, run))
        return supply_structure(&supply, run);
    /* An array such as `float a[10][10]` may have been too small for the first number. */
    if (!run->has_begun && run->has_read_input && !run->is_slow) {
        supply.number = ODD;
        if (!run_instead(&supply, run))
            return false;
    }
    if (!run->has_begun && run->has_read_input && !run->is_slow &&
        pb_forms_of(exam->sweep->workload)->needs_its_launch)
        return try_menu(supply, run);
    return try_odd_number(&supply, run) && supply_confirm_each_method(supply, run);
}

/* Whether the last argument may be a size. After `block_size = atoi(argv[1])`, a second one counts only if
 * the program reads it. */
static bool may_hold_size(const Supply *supply) {
    const int last = supply->argument_count - 1;
    return supply_role(supply, last) == ROLE_UNKNOWN &&
           (last == 0 || supply_role(supply, last - 1) == ROLE_UNKNOWN ||
            argument_is_read(supply->exam->unit, last));
}

/* Runs the program with the fewest arguments that change the length of an array. Returns false if the machine
 * is at fault, and leaves `supply` with no arguments if none do. */
static bool find_optional_arguments(Supply *supply, const MainRun *own, MainRun *other) {
    take_options(supply);
    const int most = supply->argument_count > 0 ? supply->argument_count : MOST_ENLARGED;
    for (supply->argument_count += supply->argument_count == 0; supply->argument_count <= most;
         supply->argument_count++) {
        if (!may_hold_size(supply))
            continue;
        const bool ran = supply_run(supply, other);
        if (ran && other->has_begun && memcmp(other->lengths, own->lengths, sizeof own->lengths) != 0)
            return true;
        result_free(&other->exam.main);
        if (!ran || other->seconds > QUICK_SECONDS) {
            supply->argument_count = 0;
            return ran;
        }
    }
    supply->argument_count = 0;
    return true;
}

/* A default size that is right says nothing of the others that the program accepts. */
static bool try_optional_arguments(Supply supply, MainRun *run) {
    MainRun other;
    if (!find_optional_arguments(&supply, run, &other))
        return false;
    if (supply.argument_count == 0)
        return true;
    const bool ran = try_odd_number(&supply, &other) && supply_confirm(supply, &other);
    const bool is_right = other.exam.main.status == STATUS_OK;
    if (ran && (main_run_fails(&other) || (is_right && run->exam.main.status != STATUS_OK))) {
        main_run_replace(run, &other);
        return true;
    }
    if (is_right)
        result_add_note(&run->exam.main,
                        "Note: It is also right at other sizes, which were given as its arguments.");
    result_free(&other.exam.main);
    return ran;
}

bool main_run_with_arguments(const Examination *exam, const char *module, MainRun *run, Error *error) {
    if (run->exam.main_was_supplied || !main_takes_arguments(exam->unit))
        return true;
    Supply supply = {exam, module, error, .number = USUAL};
    if (!main_run_is_too_large(run))
        return !run->has_begun || main_run_fails(run) || !takes_numbers_for_files(&supply) ||
               (try_optional_arguments(supply, run) && supply_optional_methods(supply, run));
    take_options(&supply);
    supply.argument_count = supply.argument_count > 0 ? supply.argument_count : MOST_ENLARGED;
    MainRun other;
    const bool ran =
        supply_run(&supply, &other) && (main_run_is_too_large(&other) ||
                                        (try_odd_number(&supply, &other) && supply_confirm(supply, &other)));
    if (ran && !main_run_is_too_large(&other) && other.exam.main.status != STATUS_SKIPPED)
        main_run_replace(run, &other);
    else
        result_free(&other.exam.main);
    return ran;
}
