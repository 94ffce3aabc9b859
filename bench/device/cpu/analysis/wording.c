/* From suspects to sentences that say what happened and what is likely to cure it. */
#include "bench/device/cpu/analysis/suspects.h"

#include "bench/base/memory.h"
#include "bench/device/cpu/scheduler/faults.h"

#include <inttypes.h>
#include <string.h>

static Name line_name(const SourceLine *line) {
    return line->line > 0 ? site_name((PbSite){line->file, line->line}) : (Name){"an unknown line"};
}

static bool writes(const Party *party) {
    return party->kind == ACCESS_STORE || party->flags & PB_CHANGES;
}

static void add_place(Text *text, const Suspect *suspect) {
    const Place *place = &suspect->place;
    const bool shared = suspect->space == SPACE_SHARED;
    const int64_t width = suspect->element_bytes;
    if (place->bytes == 0) {
        text_add(text, "%s memory", shared ? "shared" : "global");
        return;
    }
    /* A wider access is a vector or a struct, whose elements are of an unknown size. */
    if (place->bytes != width && width <= 8 && place->offset % width == 0)
        text_add(text, "element %" PRId64 " of ", place->offset / width);
    else if (place->bytes != width)
        text_add(text, "byte %" PRId64 " of ", place->offset);
    if (strchr(place->array, ' ')) /* a description, such as "the heap" */
        text_add(text, "%s", place->array);
    else if (place->array[0])
        text_add(text, "%s`%s`", shared ? "shared " : "", place->array);
    else
        text_add(text, "%s", shared ? "dynamic shared memory" : "an array in global memory");
}

static void add_thread(Text *text, const Suspect *suspect, const Party *party, bool with_block) {
    text_add(text, "thread %s", index_name(index_in_shape(party->thread, suspect->block)).text);
    if (with_block)
        text_add(text, " of block %s", index_name(index_in_shape(party->block, suspect->grid)).text);
}

static void add_deed(Text *text, const Party *party, const SourceLine *line) {
    text_add(text, " %s it%s at %s",
             party->kind == ACCESS_STORE ? "writes"
             : writes(party)             ? "updates"
                                         : "reads",
             party->kind == ACCESS_ATOMIC ? " atomically" : "", line_name(line).text);
}

static char *race_message(const Suspect *suspect) {
    const bool one_block = suspect->first.block == suspect->second.block;
    Text text = {0};
    text_add(&text, "a race on ");
    add_place(&text, suspect);
    text_add(&text, ": ");
    add_thread(&text, suspect, &suspect->first, true);
    add_deed(&text, &suspect->first, &suspect->lines[0]);
    text_add(&text, ", and ");
    add_thread(&text, suspect, &suspect->second, !one_block);
    text_add(&text, "%s", one_block ? " of the same block" : "");
    add_deed(&text, &suspect->second, &suspect->lines[1]);
    if (suspect->kind == SUSPECT_SAME_VALUE && !suspect->fails)
        text_add(&text, ". The stores are of one value");
    else if (suspect->kind == SUSPECT_CAP)
        text_add(&text, ". The store seems only to cap a count");
    else if (suspect->is_corrected && !suspect->fails)
        text_add(
            &text,
            ". That changes what one launch leaves, but not what is left when the launch is repeated until nothing changes");
    else if (suspect->kind == SUSPECT_RACING_READ && !suspect->fails)
        text_add(&text, ". The old value and the new gave the same result");
    return text_take(&text);
}

static bool same_line(const SourceLine *a, const SourceLine *b) {
    return a->line == b->line && strcmp(a->file, b->file) == 0;
}

static char *barrier_cure(const Suspect *suspect) {
    const int lead = suspect->second_leads;
    const Party *const parties[] = {&suspect->first, &suspect->second};
    const char *deeds[2];
    for (int i = 0; i < 2; i++)
        deeds[i] = parties[i]->kind == ACCESS_ATOMIC ? "atomic" : writes(parties[i]) ? "write" : "read";
    const bool one_warp = suspect->first.thread / WARP_SIZE == suspect->second.thread / WARP_SIZE;
    const char *aside = one_warp ? " The lanes of a warp need not run in step; if only they share the "
                                   "element, __syncwarp() is enough."
                                 : "";
    if (same_line(&suspect->lines[0], &suspect->lines[1]))
        return text_format(
            "One thread may overwrite the element before or after another reads it. Put a "
            "__syncthreads() between the steps; where a step reads what other threads write in "
            "it, read into a local, call __syncthreads(), and then write.%s",
            aside);
    return text_format(
        "Put a __syncthreads() after the %s at %s and before the %s%s at %s, unless the threads "
        "were not meant to share the element.%s",
        deeds[lead], line_name(&suspect->lines[lead]).text,
        suspect->lines[lead].line > suspect->lines[!lead].line ? "next " : "", deeds[!lead],
        line_name(&suspect->lines[!lead]).text, aside);
}

static char *race_cure(const Suspect *suspect) {
    const Party *first = &suspect->first, *second = &suspect->second;
    const bool one_block = first->block == second->block;
    const bool one_line = same_line(&suspect->lines[0], &suspect->lines[1]);
    const bool both_write = writes(first) && writes(second);
    const char *flags =
        suspect->uses_flags
            ? " If a flag or a lock is meant to order them, it needs a __threadfence() before it "
              "is set or released, and between blocks neither may be of block scope."
            : "";
    if (suspect->kind == SUSPECT_UNFENCED)
        return xstrdup("A lock orders them, but the data may come from a stale cache: put a __threadfence() "
                       "after the atomicCAS that takes the lock.");
    if (!suspect->fails)
        return xstrdup(
            "That is harmless as long as it stays so. Otherwise let one thread write, or use an atomic.");
    if (first->kind == ACCESS_ATOMIC && second->kind == ACCESS_ATOMIC)
        return xstrdup(
            "An atomic whose name ends in _block is atomic only within its block: drop the suffix.");
    if (suspect->kind == SUSPECT_SAME_VALUE)
        return xstrdup(
            "Both can pass the test on the old value and then make the same update, and one may then compute it from what the other has just stored. Give each element to one thread, or use an atomic.");
    if (suspect->updates && one_line)
        return text_format("Both may read the old value, and then one update is lost. Use an atomic such as "
                           "atomicAdd at %s, or give each element to one thread.%s",
                           line_name(&suspect->lines[1]).text, one_block ? "" : flags);
    if (both_write && one_line)
        return text_format("Whichever writes last wins. Give each thread an element of its own: check the "
                           "index at %s%s.",
                           line_name(&suspect->lines[1]).text,
                           suspect->space == SPACE_SHARED ? ", or use a local variable" : "");
    if (one_block) {
        char *cure = barrier_cure(suspect);
        text_set(&cure, "%s%s", cure, suspect->space == SPACE_SHARED ? "" : flags);
        return cure;
    }
    return text_format("Blocks run in any order, and no barrier joins them. Write to another array than is "
                       "read, give each element to one block, or do the second step in another launch.%s",
                       flags);
}

static const char LOCAL_CURE[] =
    "A local variable starts as rubbish. Give it a value where it is declared, as in `float sum = 0;`.";

static Hazard word_unset(const Suspect *suspect) {
    if (suspect->kind == SUSPECT_UNSET_LOCAL)
        return (Hazard){HAZARD_UNSET_LOCAL, suspect->fails,
                        text_format("the local variable `%s`, declared at %s, %s used before it is ever set",
                                    suspect->place.array, line_name(&suspect->lines[1]).text,
                                    suspect->fails ? "is" : "may be"),
                        xstrdup(LOCAL_CURE), NULL};
    const bool local = suspect->kind == SUSPECT_RUBBISH_STORED;
    Text text = {0};
    add_thread(&text, suspect, &suspect->second, true);
    text_add(&text, local ? " stores to " : suspect->second.kind == ACCESS_ATOMIC ? " updates " : " reads ");
    add_place(&text, suspect);
    text_add(&text, " at %s%s", line_name(&suspect->lines[1]).text,
             local ? " what looks like a local variable that was never set" : ", which nothing has written");
    if (!suspect->fails && !local)
        text_add(&text, ". That was not seen to reach the result");
    const char *cure =
        local ? LOCAL_CURE
        : suspect->space == SPACE_SHARED
            ? "Shared memory starts as rubbish in every block. Write each element that is read, with a zero "
              "for one that lies outside the data."
            : "Device memory starts as rubbish. Set it first, with cudaMemset, a copy or a store; or sum in a "
              "local variable and store that once.";
    return (Hazard){local ? HAZARD_UNSET_LOCAL : HAZARD_UNSET_READ, suspect->fails, text_take(&text),
                    xstrdup(cure), NULL};
}

static bool is_race(const Suspect *suspect) {
    return suspect->kind < SUSPECT_UNSET_READ;
}

/* Returns whether a suspect only repeats one that has been reported. An unrolled loop has many instructions
 * for one line, and a read that comes before the store that it races with also shows up as an unset read. */
static bool repeats(const Suspect *suspect, const Suspect *told) {
    const SourceLine *a = suspect->lines, *b = told->lines;
    if (is_race(suspect) != is_race(told))
        return is_race(told) && strcmp(suspect->place.array, told->place.array) == 0 &&
               (same_line(&a[1], &b[0]) || same_line(&a[1], &b[1]));
    /* When two stores of one value fail, the racing reads that led to them are not reported as well. Their
     * warning would call them harmless. */
    if (told->kind == SUSPECT_SAME_VALUE && told->fails && suspect->kind == SUSPECT_RACING_READ &&
        !suspect->fails)
        return strcmp(suspect->place.array, told->place.array) == 0;
    return strcmp(suspect->place.array, told->place.array) == 0 &&
           ((same_line(&a[0], &b[0]) && same_line(&a[1], &b[1])) ||
            (same_line(&a[0], &b[1]) && same_line(&a[1], &b[0])));
}

enum { RANKS = 8 };

/* Ranks suspects for the report: failures before warnings, and within each group the most informative
 * first. */
static int rank_of(const Suspect *suspect) {
    const int telling = !is_race(suspect) ? 2 + (suspect->kind != SUSPECT_UNSET_READ) : !suspect->updates;
    return (suspect->fails ? 0 : RANKS / 2) + telling;
}

void suspects_word(Suspects *suspects) {
    const Suspect *told[SUSPECT_KINDS * SUSPECTS_OF_A_KIND];
    size_t told_count = 0;
    suspects_free_hazards(suspects);
    for (int rank = 0; rank < RANKS; rank++)
        for (size_t index = 0; index < suspects->count; index++) {
            const Suspect *it = &suspects->items[index];
            bool wanted = rank_of(it) == rank && !it->dismissed;
            for (size_t i = 0; wanted && i < told_count; i++)
                wanted = !repeats(it, told[i]);
            if (!wanted)
                continue;
            told[told_count++] = it;
            Hazard *hazard = APPEND(suspects->hazards, suspects->hazard_count);
            *hazard = is_race(it) ? (Hazard){HAZARD_RACE, it->fails, race_message(it), race_cure(it), NULL}
                                  : word_unset(it);
            hazard->array =
                it->place.array[0] && it->kind != SUSPECT_UNSET_LOCAL ? xstrdup(it->place.array) : NULL;
        }
}
