/* The experiments that say whether a launch's racing reads change its result. */
#include "bench/device/cpu/analysis/fixed_point.h"

/* Giving one thread both old and new values takes four more replays, so only the first few launches do. */
enum { LAUNCHES_MIXED = 4 };

typedef struct Experiments {
    Replays *replays;
    bool corrected; /* whether an outcome has differed in a way that repeating the launch removes */
    bool mixed;     /* whether a thread has been given both old and new values */
} Experiments;

void dismiss_polls(Checker *checker) {
    for (size_t i = 0; i < checker->suspects.count; i++) {
        Suspect *it = &checker->suspects.items[i];
        const Party *reader = it->first.kind == ACCESS_LOAD ? &it->first : &it->second;
        const Party *writer = reader == &it->first ? &it->second : &it->first;
        it->dismissed |= it->kind == SUSPECT_RACING_READ &&
                         (writer->kind == ACCESS_ATOMIC || writer->flags & PB_VOLATILE) &&
                         table_find(&checker->polls, (uintptr_t)reader->instruction);
    }
}

/* Repeats are dear, so once they have used their budget, a launch that has corrected itself is tried no more.
 */
static bool has_tried_enough(const Experiments *experiments) {
    return experiments->corrected && repeats_are_spent(experiments->replays->checker);
}

static bool any_open(const Experiments *experiments) {
    return count_open(&experiments->replays->checker->suspects, SUSPECT_RACING_READ) > 0 &&
           !has_tried_enough(experiments);
}

/* With atomicCAS or atomicExch the first or the last thread to come wins, and a repeat does not put that
 * right. */
static bool has_race_to_claim(const Suspects *suspects) {
    bool any = false;
    for (const Suspect *it = suspects->items; it < suspects->items + suspects->count; it++)
        any |= is_open(it, SUSPECT_RACING_READ) &&
               (it->first.flags | it->second.flags) & (PB_COMPARE_AND_SWAP | PB_EXCHANGE);
    return any;
}

/* Returns whether a replay with this alteration faults, or differs for good from the `usual` outcome. Finding
 * a polling loop changes the order in which threads run, so the replay is then repeated. */
static bool matters(Experiments *experiments, bool opposite_order, Pass *pass, const Journal *usual) {
    Checker *checker = experiments->replays->checker;
    bool ran, differs;
    size_t polls;
    do {
        table_free(&pass->journal);
        polls = checker->polls.count;
        ran = replay(experiments->replays, opposite_order, pass);
        differs = !ran || journals_differ(usual, &pass->journal, NULL, NULL);
        dismiss_polls(checker);
    } while (differs && checker->polls.count > polls);
    const bool corrected = ran && differs && any_open(experiments) &&
                           !has_race_to_claim(&checker->suspects) &&
                           repeats_remove_difference(experiments->replays, opposite_order, usual, pass);
    experiments->corrected |= corrected;
    table_free(&pass->journal);
    return differs && !corrected;
}

static Pass with_stale_reads(Staleness staleness) {
    return (Pass){.alteration = {.what = ALTER_RACING_READS, .staleness = staleness}};
}

static bool has_untried_stores(const Suspects *suspects) {
    bool any = false;
    for (size_t i = 0; i < suspects->count; i++)
        any |= is_open(&suspects->items[i], SUSPECT_SAME_VALUE) && suspects->items[i].needs_stale_read;
    return any;
}

static bool stale_reads_matter(Experiments *experiments, bool opposite_order, const Journal *fresh) {
    Checker *checker = experiments->replays->checker;
    Pass all = with_stale_reads(STALE_ALL);
    if (matters(experiments, opposite_order, &all, fresh))
        return true;
    if (all.can_mix && any_open(experiments) && checker->launches_mixed < LAUNCHES_MIXED) {
        Pass first = with_stale_reads(STALE_FIRST), later = with_stale_reads(STALE_LATER);
        experiments->mixed = true;
        if (matters(experiments, opposite_order, &first, fresh) ||
            (any_open(experiments) && matters(experiments, opposite_order, &later, fresh)))
            return true;
    }
    if (any_open(experiments) &&
        has_untried_stores(
            &checker->suspects)) { /* races.c gives the verdict, and the outcome means nothing */
        Pass nudged = with_stale_reads(STALE_NUDGED);
        replay(experiments->replays, opposite_order, &nudged);
        table_free(&nudged.journal);
    }
    return false;
}

/* A read that came before its store in one order mostly comes after it in the other. Not so if a flag fixes
 * the order of their threads, and for that case the read is given the new value early. */
static bool racing_reads_matter(Experiments *experiments) {
    const Journal *outcome = &experiments->replays->first->journal;
    bool matter = stale_reads_matter(experiments, false, outcome);
    if (!matter && any_open(experiments)) {
        Pass fresh = {0};
        matter = replay(experiments->replays, true, &fresh) &&
                 stale_reads_matter(experiments, true, &fresh.journal);
        table_free(&fresh.journal);
    }
    Pass early = {.alteration = {.what = ALTER_EARLY_READS, .outcome = outcome}};
    return matter || (any_open(experiments) && matters(experiments, false, &early, outcome));
}

void judge_racing_reads(Replays *replays) {
    Checker *checker = replays->checker;
    Experiments experiments = {.replays = replays};
    const bool matter = racing_reads_matter(&experiments);
    const bool is_last = has_tried_enough(&experiments);
    checker->launches_mixed += experiments.mixed;
    for (size_t i = 0; i < checker->suspects.count; i++) {
        Suspect *it = &checker->suspects.items[i];
        if (is_open(it, SUSPECT_SAME_VALUE) && it->needs_stale_read)
            it->launches_judged++;
        if (!is_open(it, SUSPECT_RACING_READ))
            continue;
        it->fails = matter;
        it->is_corrected |= experiments.corrected;
        it->awaits_repeats |= experiments.corrected;
        it->launches_judged = is_last ? LAUNCHES_JUDGED : it->launches_judged + 1;
    }
    if (matter || (experiments.corrected && !iteration_begin(checker, replays->grid_run.grid)))
        iteration_abandon(checker);
}
