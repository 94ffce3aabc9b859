#include "bench/device/cpu/analysis/replay.h"

#include "bench/base/memory.h"
#include "bench/device/cpu/analysis/unset.h"

#include <stdio.h>
#include <stdlib.h>

enum { SUSPECTS_TRIED_ALONE = 8 };

/* The bytes that replays give to unset reads. As floats and as integers they make huge, hugely negative and
 * zero values, so neither a maximum nor a minimum can hide them all. None makes a NaN, since a kernel may
 * rightly multiply an unset output by a beta of zero. */
static const int OTHER_RUBBISH[] = {0x7e, 0xfd, 0x00};

bool replay(Replays *replays, bool opposite_order, Pass *pass) {
    GridRun grid_run = {.grid = replays->grid_run.grid,
                        .module = replays->grid_run.module,
                        .reverse = replays->grid_run.reverse != opposite_order,
                        .checked = true,
                        .first_block = replays->grid_run.first_block,
                        .block_count = replays->grid_run.block_count,
                        .blocks = replays->grid_run.blocks};
    /* A repeat may do far more than the first run, as a search does once its frontier has grown. */
    const int64_t limit = 8 * replays->first->accesses + (pass->only_journal ? 1 << 27 : 1 << 20);
    *pass = (Pass){.alteration = pass->alteration, .only_journal = pass->only_journal, .access_limit = limit};
    const bool ran = pass_run(replays->checker, replays->pool, &grid_run, pass);
    journal_toggle(&pass->journal);
    return ran;
}

int count_open(const Suspects *suspects, SuspectKind kind) {
    int count = 0;
    for (size_t i = 0; i < suspects->count; i++)
        count += is_open(&suspects->items[i], kind);
    return count;
}

static void note_tainted(void *self, unsigned char *address) {
    journal_record(self, address, 1);
}

typedef enum Effect { NO_EFFECT, CHANGES_MEMORY, FAULTS } Effect;

static Effect try_other_rubbish(Replays *replays, int only, Journal *tainted) {
    Effect effect = NO_EFFECT;
    for (size_t i = 0; effect != FAULTS && i < sizeof OTHER_RUBBISH / sizeof *OTHER_RUBBISH; i++) {
        Pass other = {.alteration = {.what = ALTER_UNSET_READS, .rubbish = OTHER_RUBBISH[i], .only = only}};
        if (!replay(replays, false, &other))
            effect = FAULTS;
        else if (journals_differ(&replays->first->journal, &other.journal, tainted ? note_tainted : NULL,
                                 tainted))
            effect = CHANGES_MEMORY;
        table_free(&other.journal);
    }
    return effect;
}

static void judge_unset_reads(Replays *replays) {
    Suspects *suspects = &replays->checker->suspects;
    const Effect effect = try_other_rubbish(replays, EVERY_SUSPECT, &replays->tainted);
    const bool several = count_open(suspects, SUSPECT_UNSET_READ) > 1;
    bool found = effect == NO_EFFECT;
    int tried = 0;
    for (size_t i = 0; i < suspects->count; i++) {
        if (!is_open(&suspects->items[i], SUSPECT_UNSET_READ))
            continue;
        if (!found && tried++ < SUSPECTS_TRIED_ALONE) {
            found = !several || try_other_rubbish(replays, (int)i, NULL) != NO_EFFECT;
            replays->blamed = found || tried == 1 ? (int)i : replays->blamed;
        }
        suspects->items[i].launches_judged++;
    }
    if (replays->blamed >= 0) {
        suspects->items[replays->blamed].taints = true;
        suspects->items[replays->blamed].fails = effect == FAULTS;
    }
}

static void judge(Replays *replays) {
    Checker *checker = replays->checker;
    dismiss_polls(checker);
    const bool racing = count_open(&checker->suspects, SUSPECT_RACING_READ) > 0;
    const bool unset = count_open(&checker->suspects, SUSPECT_UNSET_READ) > 0;
    const bool locks = replays->first->has_locks && checker->launches_with_locks++ < LAUNCHES_JUDGED;
    if (!racing && !unset && !locks)
        return;
    FILE *const output = stdout, *nowhere = fopen("/dev/null", "we");
    stdout = nowhere ? nowhere : output; /* a kernel that prints must not print twice */
    checker->suspects.replaying = true;
    journal_toggle(&replays->first->journal);
    if (locks) { /* a lock that is taken in one order can hide a race that shows in the other */
        Pass other = {0};
        replay(replays, true, &other);
        table_free(&other.journal);
    }
    if (count_open(&checker->suspects, SUSPECT_RACING_READ) > 0)
        judge_racing_reads(replays);
    if (unset)
        judge_unset_reads(replays);
    journal_toggle(&replays->first->journal);
    checker->suspects.replaying = false;
    stdout = output;
    if (nowhere)
        fclose(nowhere);
}

/* Gives a state to each byte in the journal. False if one of them is memory that the host can simply read. */
static bool set_states(Checker *checker, const Journal *journal, int state) {
    bool all_hidden = true;
    FOR_EACH_ENTRY(entry, journal) {
        const JournalPage *page = entry->record;
        for (int at = 0; at < PAGE_BYTES; at++) {
            Array *array = page->written[at] ? arrays_find(&checker->arrays, page->start + at) : NULL;
            all_hidden &= !page->written[at] || (array && array->fill != ARRAY_HOST_VISIBLE);
            int end = at + 1;
            while (array && end < PAGE_BYTES && page->written[end] &&
                   page->start + end < array->base + array->bytes)
                end++;
            if (array)
                array_set_states(array, page->start + at, end - at, state);
            at = end - 1;
        }
    }
    return all_hidden;
}

bool checker_run(Checker *checker, Pool *pool, GridRun *grid_run) {
    Pass first = {0};
    for (size_t i = 0; i < checker->suspects.count; i++) {
        checker->suspects.items[i].seen = false;
        checker->suspects.items[i].early_read = (EarlyRead){0};
    }
    for (size_t i = 0; i < checker->arrays.count; i++)
        checker->arrays.items[i].was_loaded = checker->arrays.items[i].was_written = false;
    const bool ran = pass_run(checker, pool, grid_run, &first);
    const int64_t watched = grid_run->waited ? grid_run->block_count : grid_run->unclaimed.first;
    Replays replays = {.checker = checker, .pool = pool, .first = &first, .blamed = -1};
    replays.grid_run = (GridRun){.grid = grid_run->grid,
                                 .module = grid_run->module,
                                 .reverse = grid_run->reverse,
                                 .first_block = grid_run->first_block +
                                                (grid_run->reverse ? grid_run->block_count - watched : 0),
                                 .block_count = watched,
                                 .blocks = grid_run->blocks};
    iteration_note_launch(checker, grid_run, &first.journal,
                          ran && !first.incomplete && watched == pb_volume(grid_run->grid->grid));
    if (ran && !first.incomplete)
        judge(&replays);
    set_states(checker, &first.journal, BYTE_SET);
    if (first.incomplete)
        checker_assume_all_set(checker);
    if (replays.blamed >= 0 && !set_states(checker, &replays.tainted, BYTE_TAINTED + replays.blamed))
        checker->suspects.items[replays.blamed].fails = true;
    /* A volatile read that could not be judged is most likely a poll. */
    for (size_t i = 0; i < checker->suspects.count; i++) {
        Suspect *it = &checker->suspects.items[i];
        it->dismissed |= it->kind == SUSPECT_RACING_READ && it->launches_judged == 0 &&
                         (it->first.flags | it->second.flags) & PB_VOLATILE;
    }
    checker->accesses += first.accesses;
    suspects_add_unset_local(&checker->suspects, grid_run->module.start ? grid_run->grid->function : NULL);
    suspects_find_lines(&checker->suspects);
    table_free(&replays.tainted);
    table_free(&first.journal);
    return ran;
}
