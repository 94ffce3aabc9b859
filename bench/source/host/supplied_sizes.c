/* Raises the size of a program that asks for numbers, once it has run on small ones. It must be right at each
 * size, or refuse it. */
#include "bench/base/file.h"
#include "bench/source/host/supply.h"
#include "bench/source/host/transfers.h"
#include "bench/source/host/written_launch.h"
#include "bench/source/infer/probe.h"
#include "reference/numbers.h"

#include <regex.h>

enum {
    /* These are odd, and are more than one block can hold. */
    LONG_VECTOR = 1101,
    LONG_SIDE = 45,
    MANY_WARPS = 777,    /* it fits one block, and ends within a warp */
    PART_OF_BLOCK = 200, /* it is no power of two, and suits a program that refuses more than a block */
    LONG_POWER = 4096,   /* for a program that takes only powers of two, or two elements a thread */
    ONE_PAST_ANY_TILE = (1 << 14) + 1, /* `(n / 8 + 1023) / 1024` blocks leave that last element out */
    LONG_LOGARITHM = 12,
    LONGEST_VECTOR = 1 << 19,
    HUGE_VECTOR = 1 << 23, /* its last block finds an array of partial sums that has a fixed size */
    SPARE_SECTIONS = 4,    /* enough even if a grid has twice the blocks that it needs */
    LONGEST_SECTION = 2 * MAX_THREADS /* the most that one of the book's blocks sums or scans */
};

/* What the runs at larger sizes have shown. */
typedef struct Evidence {
    bool is_confirmed; /* one of them was right */
    int64_t block;     /* the largest block of the latest that did not fail, or 0 */
    bool block_grows;  /* that is larger than in the one before it */
    bool is_slow;      /* the latest was slow, and not because of the number that was raised */
    /* The members below are of the runs that were right. */
    Text sizes;
    int position;          /* of the number that is the size */
    int64_t length, grid;  /* the latest one's size, and the blocks of its largest launch */
    int64_t sections;      /* the blocks of its first launch that has several, or 1 */
    bool has_steps;        /* that made several launches */
    bool takes_any_length; /* one length was odd */
} Evidence;

static void note_if_right(const Supply *supply, const MainRun *run, Evidence *seen) {
    if (run->exam.main.status != STATUS_OK)
        return;
    seen->is_confirmed = true;
    text_add(&seen->sizes, "%s", seen->sizes.length > 0 ? "; " : "");
    text_add_named_size(&seen->sizes, supply->exam->sweep->workload, &run->exam.main_problem);
    seen->position = supply->enlarged;
    seen->length = supply->large;
    seen->grid = run->largest_grid;
    seen->sections = pb_max(run->first_grid, 1);
    seen->has_steps = run->launches > 1;
    seen->takes_any_length |= supply->large % 2 == 1;
}

/* Whether the program is one of the book's forms for a single block, with a thread for each element of its
 * one or two inputs. */
static bool is_one_block_form(const Supply *supply, const MainRun *run) {
    return pb_forms_of(supply->exam->sweep->workload)->needs_its_launch &&
           (run->overfull_block == supply->large || run->overfull_block == supply->large + supply->number);
}

/* Such a form has a limit, and must be right below it. */
static bool try_within_block(Supply supply, MainRun *run, Evidence *seen) {
    MainRun other;
    supply.large = MANY_WARPS;
    const bool ran = supply_run(&supply, &other);
    seen->is_confirmed |= other.exam.main.status == STATUS_OK;
    if (ran &&
        (other.exam.main.status == STATUS_OK || (other.has_begun && supply_is_own_failure(&supply, &other))))
        main_run_replace(run, &other);
    else
        result_free(&other.exam.main);
    if (run->exam.main.status == STATUS_OK)
        result_add_note(
            &run->exam.main,
            "Note: It launches one block with a thread for each element, and so is right only for up to %d elements.",
            MAX_THREADS);
    run->exam.main_is_one_block = true;
    return ran;
}

/* Enlarges one number at a time, until one turns out to be a size. A program must then either be right or
 * refuse it. Where there are several sizes they may have to agree, so only `<<<1, dim3(m, n)>>>` is sought.
 */
static bool try_larger_size(Supply supply, bool is_vector, MainRun *run, Evidence *seen) {
    /* An argument may be the name of the file that holds the size. */
    const bool has_input = run->has_read_input || (is_vector && unit_reads_files(supply.exam->unit));
    const int count = supply.argument_count + (has_input ? MOST_ENLARGED : 0);
    /* A program that reads to the end of its input has as many elements as that holds. */
    Supply first = supply;
    first.large = 0;
    const bool reads_all = is_vector && has_input && main_run_has_length(run, supply_input_count(&first));
    if (!reads_all && !main_run_has_side(run, supply.number, supply.number))
        return true;
    for (supply.enlarged = 0; supply.enlarged < count; supply.enlarged++) {
        if (supply.enlarged >= MOST_ENLARGED && supply.enlarged != supply.argument_count)
            continue;
        if (supply_role(&supply, supply.enlarged) != ROLE_UNKNOWN)
            continue;
        MainRun other;
        const bool ran = supply_run(&supply, &other);
        const bool is_size = ran && other.has_begun &&
                             (reads_all ? main_run_has_length(&other, supply_input_count(&supply))
                                        : main_run_has_side(&other, supply.large, supply.number) &&
                                              !main_run_has_side(run, supply.large, supply.number));
        const bool is_noticed_refusal = other.failure == FINDING_LAUNCH && !other.has_overfull_blocks;
        if (is_size)
            note_if_right(&supply, &other, seen);
        if (is_size && !main_run_fails(&other)) {
            seen->block_grows = seen->block > 0 && other.largest_block > seen->block;
            seen->block = other.largest_block;
        }
        if (is_size && is_one_block_form(&supply, &other)) {
            result_free(&other.exam.main);
            return try_within_block(supply, run, seen);
        }
        if (is_size &&
            (other.overfull_block > 0 ||
             ((is_vector || count == 1) && supply_is_own_failure(&supply, &other) && !is_noticed_refusal))) {
            main_run_replace(run, &other);
            return true;
        }
        result_free(&other.exam.main);
        seen->is_slow = other.is_slow && !is_size;
        if (!ran || is_size || other.is_slow)
            return ran;
    }
    return true;
}

/* In `n = 1 << p`, the first number is the size's logarithm, which only our smallest number suits. */
bool supply_as_logarithm(Supply supply, MainRun *run) {
    if (supply.number != ODD || run->exam.main.status != STATUS_OK ||
        run->exam.main_problem.size[0] != 1 << ODD)
        return true;
    MainRun other;
    supply.enlarged = 0;
    supply.large = LONG_LOGARITHM;
    const bool ran = supply_run(&supply, &other);
    if (ran && main_run_has_length(&other, 1 << LONG_LOGARITHM) &&
        (other.exam.main.status == STATUS_OK ||
         (main_run_fails(&other) && supply_is_own_failure(&supply, &other))))
        main_run_replace(run, &other);
    else
        result_free(&other.exam.main);
    return ran;
}

/* Returns a length past a limit that small sizes cannot show, or 0. A grid that has not grown may have a
 * thread for each element, and no loop. A sum or a scan in two levels has one block join the sections, and so
 * is given more sections than any block of the book's can take. */
static int64_t length_past_limit(const Supply *supply, const MainRun *first, const Evidence *seen) {
    const PbForms *forms = pb_forms_of(supply->exam->sweep->workload);
    const int64_t threads = first->largest_grid * first->largest_block;
    if (seen->grid == first->largest_grid && threads >= LONG_POWER)
        return threads <= LONGEST_SECTION * LONGEST_SECTION / 2 ? 2 * threads + LONG_VECTOR : 0;
    const int64_t section = pb_min(pb_max(pb_ceil_div(seen->length, seen->sections), USUAL), LONGEST_SECTION);
    return forms->section && seen->has_steps ? section * (LONGEST_SECTION + SPARE_SECTIONS) : 0;
}

static bool try_long_length(Supply supply, int64_t length, MainRun *run, Evidence *seen) {
    supply.enlarged = seen->position;
    supply.large = (int)length;
    if (length == 0 || main_run_fails(run))
        return true;
    supply.is_long = true;
    /* A program that was right at no odd length may take only powers of two, so the length is rounded up to
     * one. */
    while (!seen->takes_any_length && supply.large & (supply.large - 1))
        supply.large += supply.large & -supply.large;
    MainRun other;
    const bool ran = supply_run(&supply, &other);
    if (ran && main_run_has_length(&other, supply.large) &&
        (other.has_wrong_values || other.has_overfull_blocks || other.failure == FINDING_KERNEL_FAULT ||
         other.failure == FINDING_RACE)) {
        main_run_replace(run, &other);
        result_add_note(&run->exam.main,
                        "Note: It is right at %s. A program must refuse a size that it cannot do.",
                        seen->sizes.data);
        return true;
    }
    if (other.is_partly_run && other.exam.main.status != STATUS_OK && !supply.runs_edges_only)
        note_untested(&run->exam, "`main` was too slow to be judged at %d elements.", supply.large);
    note_if_right(&supply, &other, seen);
    result_free(&other.exam.main);
    return ran;
}

/* A program of one block may say that its length must be a power of two, in a comment or a prompt. */
static bool asks_for_powers_of_two(const Unit *unit) {
    static const char pattern[] =
        "(must|should|assum|given|only|enter|require)[^.\n]*[ (]powers?[ -]of[ -](2|two)([^0-9]|$)";
    Text source = {0};
    Error ignored;
    regex_t regex;
    if (regcomp(&regex, pattern, REG_EXTENDED | REG_ICASE | REG_NOSUB) != 0)
        return false;
    const bool asks = file_read(unit->reading.path, MAX_FILE_BYTES, &source, &ignored) && source.data &&
                      regexec(&regex, source.data, 0, NULL, 0) == 0;
    regfree(&regex);
    text_free(&source);
    return asks;
}

/* The book's first trees are right for such a length alone. */
static bool try_power_of_two(Supply supply, MainRun *run, Evidence *seen) {
    supply.large = MAX_THREADS;
    const bool ran = try_larger_size(supply, true, run, seen);
    if (run->exam.main.status == STATUS_OK)
        result_add_note(
            &run->exam.main,
            "Note: It launches one block, and asks for a power of two, so no other length was tried.");
    return ran;
}

static bool try_sizes(Supply supply, MainRun *run, Evidence *seen) {
    const bool is_vector = supply.exam->sweep->workload->axes[1] == PB_NO_AXIS ||
                           (run->exam.main.status == STATUS_OK && run->exam.main_problem.size[1] == 1);
    const PbForms *forms = pb_forms_of(supply.exam->sweep->workload);
    if ((forms->section || forms->key_bits) && launches_have_one_block(supply.exam->unit) &&
        asks_for_powers_of_two(supply.exam->unit))
        return try_power_of_two(supply, run, seen);
    const int sizes[] = {is_vector ? LONG_VECTOR : LONG_SIDE, PART_OF_BLOCK, LONG_POWER};
    for (int i = 0; i < (is_vector ? PB_COUNT(sizes) : 1) && !main_run_fails(run) &&
                    !run->exam.main_is_one_block && !seen->is_slow;
         i++) {
        supply.large = sizes[i];
        if (!try_larger_size(supply, is_vector, run, seen))
            return false;
    }
    if (seen->is_slow)
        note_untested(
            &run->exam,
            "`main` was too slow for its size to be sought among its numbers, so it was judged at one size alone.");
    /* If the grid and the block have changed places, the size is raised until the block is too large. */
    supply.large = LONG_POWER;
    while (seen->block_grows && seen->block * supply.large <= (int64_t)MAX_THREADS * LONG_POWER)
        supply.large *= 2;
    if (seen->block_grows && supply.large <= LONGEST_VECTOR && !main_run_fails(run) &&
        !run->exam.main_is_one_block && !try_larger_size(supply, is_vector, run, seen))
        return false;
    if (run->exam.main_is_one_block || !is_vector || !forms->needs_its_launch || forms->iterates ||
        forms->input_texts || seen->grid == 0)
        return true;
    const int64_t past_tile = seen->takes_any_length && seen->grid > 1 ? ONE_PAST_ANY_TILE : 0;
    const bool grid_grows = seen->grid > run->largest_grid;
    Supply edges = supply;
    edges.runs_edges_only = true;
    return try_long_length(supply, length_past_limit(&supply, run, seen), run, seen) &&
           try_long_length(supply, past_tile, run, seen) &&
           try_long_length(edges, grid_grows && forms->addresses_ignore_values ? HUGE_VECTOR : 0, run, seen);
}

bool supply_larger_sizes(Supply supply, MainRun *run, bool *is_confirmed) {
    Evidence seen = {0};
    const bool ran = try_sizes(supply, run, &seen);
    *is_confirmed = seen.is_confirmed;
    if (run->exam.main.status == STATUS_OK && seen.sizes.length > 0)
        result_add_note(&run->exam.main, "Also tried: %s", seen.sizes.data);
    text_free(&seen.sizes);
    return ran;
}
