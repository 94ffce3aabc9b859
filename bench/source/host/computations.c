/* Finds which launches lead to each array that a program takes from the device. */
#include "bench/source/host/computation.h"

/* A benchmark's loop computes one result many times. The second time shows whether it starts afresh. */
enum { MOST_FOR_AN_ARRAY = 12, MOST_ALIKE = 2 };

static bool are_alike(const Computation *a, const Computation *b) {
    bool alike = a->launch_count == b->launch_count && a->arrays == b->arrays && a->offset == b->offset;
    for (size_t i = 0; alike && i < a->launch_count; i++)
        alike = a->launches[i]->shape == b->launches[i]->shape;
    return alike;
}

static bool is_needed(const Computations *all, const Computation *it) {
    int for_array = 0, alike = 0;
    for (const Computation *other = all->items; other < all->items + all->count; other++) {
        for_array += other->output == it->output;
        alike += other->output == it->output && are_alike(other, it);
    }
    return for_array < MOST_FOR_AN_ARRAY && alike < MOST_ALIKE;
}

/* Returns the arrays that launches may have written. An uploaded array that never changes is only an input,
 * unless it alone is copied back: keys that are all equal do not change when they are sorted in place. */
static ArraySet written_arrays(const Recording *recording) {
    ArraySet written = 0, downloaded = 0;
    for (int i = 0; i < recording->array_count; i++)
        if (recording->arrays[i].is_changed || recording->arrays[i].uploaded_bytes == 0)
            written |= array_bit(i);
    for (int i = 0; i < recording->download_count; i++)
        downloaded |= array_bit(recording->downloads[i].array);
    return (downloaded & (downloaded - 1)) == 0 ? written | downloaded : written;
}

/* Adds a computation. It walks backwards through the launch records between `from` and `to`, and keeps those
 * that may have contributed to the output. */
static void add_computation(Arena *arena, const Recording *recording, Computation it, int from, int to,
                            Computations *all) {
    const ArraySet written = written_arrays(recording);
    it.launches = (const RecordedLaunch **)arena_alloc(arena, (size_t)(to + 1) * sizeof(void *)) + to;
    it.arrays = array_bit(it.output);
    for (const RecordedLaunch *launch = recording->launches + to; launch-- > recording->launches + from;) {
        const bool may_write_variables = all->has_variables && !(launch->arrays & written);
        if (!(launch->arrays & it.arrays & (may_write_variables ? ~written : written)))
            continue;
        for (size_t i = 0; i < it.launch_count; i++)
            it.repeats |= *launch->kernel && it.launches[i]->shape == launch->shape;
        *--it.launches = launch;
        it.launch_count++;
        it.arrays |= launch->arrays;
        it.is_partly_run |= launch->is_partly_run;
        it.takes_reals |= launch->real_count > 0;
    }
    /* A kernel can use a __constant__ or __device__ variable without receiving it as an argument. */
    for (int i = 0; i < recording->array_count; i++)
        it.arrays |= recording->arrays[i].is_symbol ? array_bit(i) : 0;
    if (it.launch_count > 0 && is_needed(all, &it))
        *PUSH(arena, all->items, all->count) = it;
}

static bool is_launched_among(const Recording *recording, const char *kernel, int from, int to) {
    for (int i = from; i < to; i++)
        if (*kernel && text_equal(recording->launches[i].kernel, kernel))
            return true;
    return false;
}

/* Whether a download only shows how far the work has come, as when a sort prints its keys after each pass.
 * The same kernels then carry on from it, and do not start again from an input. */
static bool is_carried_on(const Recording *recording, const Download *download) {
    const int next = download->launches_before, count = recording->launch_count;
    if (next == 0 || next >= count)
        return false;
    const RecordedLaunch *launch = &recording->launches[next];
    const ArraySet inputs = launch->arrays & ~written_arrays(recording);
    return inputs == 0 && launch->arrays & array_bit(download->array) &&
           launch->fresh_bytes < recording->arrays[download->array].bytes &&
           (is_launched_among(recording, launch->kernel, 0, next) ||
            is_launched_among(recording, launch[-1].kernel, next, count));
}

/* A program with streams downloads its output piece by piece, so pieces that follow each other are one
 * result. */
static void add_downloads(Arena *arena, const Recording *recording, int array, Computations *all) {
    Computation open = {.output = array};
    int from = 0, to = 0;
    for (const Download *it = recording->downloads; it < recording->downloads + recording->download_count;
         it++) {
        if (it->array != array)
            continue;
        if (open.downloaded_bytes > 0 && it->offset != open.offset + open.downloaded_bytes) {
            add_computation(arena, recording, open, from, to, all);
            open = (Computation){.output = array};
            from = to;
        }
        if (is_carried_on(recording, it)) {
            open.has_steps_downloaded = true;
            continue;
        }
        open.offset = open.downloaded_bytes > 0 ? open.offset : it->offset;
        open.downloaded_bytes += it->bytes;
        open.downloads++;
        open.line = it->line;
        to = it->launches_before;
    }
    open.is_last = true;
    if (open.downloaded_bytes > 0)
        add_computation(arena, recording, open, from, to, all);
}

Computations computations_find(Arena *arena, const Recording *recording, bool has_variables) {
    Computations all = {.has_variables = has_variables};
    const ArraySet written = written_arrays(recording);
    for (int i = 0; i < recording->array_count; i++)
        if (written & array_bit(i))
            add_downloads(arena, recording, i, &all);
    /* Managed memory needs no download, and a benchmark may never look at its result. */
    const bool downloads_none = all.count == 0;
    for (int i = recording->array_count; downloads_none && i-- > 0;)
        if (written & array_bit(i))
            add_computation(arena, recording, (Computation){.output = i}, 0, recording->launch_count, &all);
    return all;
}

Computation computation_first_round(const Computation *whole) {
    Computation round = *whole;
    for (size_t i = 1; i < round.launch_count; i++)
        for (size_t earlier = 0; earlier < i; earlier++)
            if (*round.launches[i]->kernel && round.launches[earlier]->shape == round.launches[i]->shape)
                round.launch_count = i;
    round.repeats = false;
    round.is_first_round = true;
    return round;
}

int64_t computation_input_bytes(const Computation *computation, const Recording *recording, int array) {
    const RecordedArray *it = &recording->arrays[array];
    return it->uploaded_bytes == 0 && computation->prepared & array_bit(array) ? it->bytes
                                                                               : it->uploaded_bytes;
}
