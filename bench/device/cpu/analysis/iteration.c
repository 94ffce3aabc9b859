#include "bench/device/cpu/analysis/iteration.h"

#include "bench/base/hash.h"
#include "bench/device/cpu/analysis/pass.h"

static uint64_t identify(const PbGrid *grid) {
    const int64_t shape[] = {grid->grid.x,
                             grid->grid.y,
                             grid->grid.z,
                             grid->block.x,
                             grid->block.y,
                             grid->block.z,
                             (intptr_t)grid->function};
    return hash_bytes(hash_bytes(0, shape, sizeof shape), grid->arguments, grid->argument_bytes) | 1;
}

static void end(Checker *checker, bool fails) {
    for (size_t i = 0; i < checker->suspects.count; i++) {
        Suspect *it = &checker->suspects.items[i];
        it->fails |= fails && it->awaits_repeats;
        it->awaits_repeats = false;
    }
    for (size_t i = 0; i < checker->arrays.count; i++)
        checker->arrays.items[i].is_unsettled = checker->arrays.items[i].feeds_iteration = false;
    checker->iteration = (Iteration){.unwatched = checker->iteration.unwatched};
}

static void mark_inputs(Arrays *arrays) {
    for (size_t i = 0; i < arrays->count; i++)
        arrays->items[i].feeds_iteration |= arrays->items[i].was_loaded;
}

bool iteration_begin(Checker *checker, const PbGrid *grid) {
    Iteration *iteration = &checker->iteration;
    const uint64_t launch = identify(grid);
    if (iteration->launch && iteration->launch != launch)
        return false;
    iteration->launch = launch;
    mark_inputs(&checker->arrays);
    if (launch == iteration->unwatched)
        end(checker, false);
    return true;
}

static bool changes_an_unsettled_array(const Arrays *arrays, const Journal *written) {
    FOR_EACH_ENTRY(entry, written) {
        const JournalPage *page = entry->record;
        for (int at = 0; at < PAGE_BYTES; at++) {
            const Array *array =
                journal_page_changes(page, at) ? arrays_find(arrays, page->start + at) : NULL;
            if (array && array->is_unsettled)
                return true;
        }
    }
    return false;
}

void iteration_note_launch(Checker *checker, const GridRun *grid_run, const Journal *written, bool is_whole) {
    Iteration *iteration = &checker->iteration;
    if (!iteration->launch)
        return;
    const bool repeats = identify(grid_run->grid) == iteration->launch;
    for (size_t i = 0; i < checker->arrays.count; i++) {
        const Array *array = &checker->arrays.items[i];
        /* Another kernel may clear the flag, but not use what is unsettled, nor change the problem. */
        if (!repeats &&
            ((array->is_unsettled && array->was_loaded) || (array->feeds_iteration && array->was_written)))
            end(checker, true);
        /* A flag in managed memory is read with no call that would show it. */
        iteration->flag_read |= repeats && !grid_run->blocks && array->was_written && !array->is_unsettled &&
                                array->fill == ARRAY_HOST_VISIBLE;
    }
    if (!repeats)
        return;
    mark_inputs(&checker->arrays);
    /* A loop of a fixed length reads no flag. It may be long enough for this order of threads and no other.
     */
    if (is_whole && iteration->flag_read && !changes_an_unsettled_array(&checker->arrays, written))
        end(checker, false);
}

void iteration_note_read(Checker *checker, const Array *array) {
    if (array->is_unsettled)
        end(checker, true);
    else if (checker->iteration.launch)
        checker->iteration.flag_read = true;
}

void iteration_note_write(Checker *checker, const Array *array) {
    if (array && array->feeds_iteration)
        end(checker, true);
}

/* The end of a long loop cannot be seen. One that has read its flag and gone on is taken to reach that end.
 */
void iteration_note_unwatched(Checker *checker) {
    if (!checker->iteration.flag_read)
        return;
    checker->iteration.unwatched = checker->iteration.launch;
    end(checker, false);
}

void iteration_abandon(Checker *checker) {
    end(checker, true);
}
