/* Finds which problems a computation may be solving, from the sizes of its arrays and the numbers passed to
 * its kernels. */
#include "bench/source/host/computation.h"
#include "bench/source/infer/steps.h"

#include <inttypes.h>
#include <math.h>

enum {
    MAX_SIDES = 20,
    SEARCHED_COUNTS = 2,
    MAX_MATCHES = 200,
    SIDE_POINTS = 4,
    NAME_POINTS = 8,
    FEWEST_KEY_BITS = 3,
    LARGEST_SETTING = 12,
    SMALLEST_NORMAL_FLOAT = 1 << 23 /* as its bits */
};

typedef struct Matcher {
    const ProblemSearch *search;
    const PbWorkload *workload;
    const PbForms *forms;
    const Recording *recording;
    const Computation *computation;
    int64_t sides[MAX_SIDES];     /* the candidate values for a size */
    int side_count, passed_count; /* the first `passed_count` sides were arguments of kernels */
    PbBuffer buffers[PB_MAX_BUFFERS];
    int buffer_count;
    Matches found;
} Matcher;

PbType array_type(const PbForms *forms, const RecordedArray *array, const PbBuffer *buffer) {
    const int bytes = array->element_bytes;
    /* A pointer within a struct has no known type. Words that would all be subnormal as floats are taken for
     * ints. */
    if (bytes == 0 && buffer->type == PB_F32 && array->largest_word > 0 &&
        array->largest_word < SMALLEST_NORMAL_FLOAT)
        return PB_I32;
    if (bytes == 0 || (bytes == pb_type_bytes(buffer->type) &&
                       (array->is_real == pb_type_is_real(buffer->type) || forms->moves_elements)))
        return buffer->type;
    return array->is_real ? (bytes == 8 ? PB_F64 : PB_F32)
           : bytes == 8   ? PB_I64
           : bytes == 4   ? PB_I32
                          : PB_U8;
}

/* The bytes that the program needs for the buffer in this array, or -1 if its elements are too narrow. */
static int64_t bytes_in(const Matcher *matcher, int array, const PbBuffer *buffer) {
    const RecordedArray *it = &matcher->recording->arrays[array];
    const int64_t bytes = pb_type_bytes(array_type(matcher->forms, it, buffer));
    const bool is_narrow = it->element_bytes == 2 || bytes < (pb_type_bytes(buffer->type) < 4 ? 1 : 4);
    const bool is_other_kind =
        matcher->forms->structure_is_sound && it->is_real && !pb_type_is_real(buffer->type);
    return is_narrow || is_other_kind || it->is_pitched ? -1 : bytes * pb_buffer_elements(buffer);
}

static bool names_buffer(const Matcher *matcher, int array, int buffer) {
    const char *name = matcher->recording->arrays[array].name, *words = matcher->forms->buffer_words[buffer];
    return name_mentions(matcher->buffers[buffer].name, name) || (words && name_has(name, words));
}

bool arrays_are_twins(const PbForms *forms, const RecordedArray *a, const RecordedArray *b) {
    return forms->may_work_in_place && forms->needs_its_launch && a->upload_line > 0 &&
           a->upload_source == b->upload_source && a->upload_hash == b->upload_hash;
}

/* A length or a `dim3` may be uploaded rather than passed, and scratch memory may be cleared by a copy. */
static bool holds_no_data(const Matcher *matcher, const Match *match, const RecordedArray *array) {
    if (match->array[0] != NONE &&
        arrays_are_twins(matcher->forms, array, &matcher->recording->arrays[match->array[0]]))
        return true;
    return matcher->forms->needs_its_launch && array->upload_line > 0 &&
           (array->largest_word == 0 || (!array->is_real && array->bytes <= LARGEST_SETTING));
}

static void keep(Matcher *matcher, Match match, ArraySet used) {
    for (int i = 0; i < matcher->recording->array_count; i++) {
        const RecordedArray *array = &matcher->recording->arrays[i];
        match.leaves_uploads |= matcher->computation->arrays & ~used & array_bit(i) &&
                                i != matcher->computation->output && array->uploaded_bytes > 0 &&
                                !(array->is_managed && array->is_changed) &&
                                !holds_no_data(matcher, &match, array);
    }
    Matches *found = &matcher->found;
    const bool lacks_first = pb_is_filled(&matcher->buffers[0]) && match.array[0] == NONE;
    if (found->count == MAX_MATCHES || (lacks_first && match.leaves_uploads))
        return;
    Match *place = PUSH(matcher->search->arena, found->items, found->count);
    for (; place > found->items && place[-1].likelihood < match.likelihood; place--)
        *place = place[-1];
    *place = match;
}

/* A sum's input may be padded with zeros to whole blocks. Our values then go only where its own are. */
static bool is_padded_input(const Matcher *matcher, int array, int64_t bytes) {
    const RecordedArray *it = &matcher->recording->arrays[array];
    const int64_t block_bytes = matcher->computation->launches[0]->block.x * element_bytes_of(it);
    return matcher->forms->host_adds_sections && block_bytes > 0 && it->uploaded_bytes % block_bytes == 0 &&
           it->nonzero_bytes > 0 && it->nonzero_bytes <= bytes && bytes < it->uploaded_bytes &&
           bytes > it->uploaded_bytes - block_bytes && 2 * bytes > it->uploaded_bytes;
}

/* Tries every way to assign an uploaded array to each input, from `buffer` on. */
static void match_inputs(Matcher *matcher, Match match, int buffer, ArraySet used) {
    if (buffer == matcher->buffer_count) {
        keep(matcher, match, used);
        return;
    }
    const PbBuffer *wanted = &matcher->buffers[buffer];
    const bool is_optional =
        buffer == 0 && matcher->forms->is_padded && matcher->forms->is_padded(&match.choice.problem);
    if (!pb_is_filled(wanted) || is_optional)
        match_inputs(matcher, match, buffer + 1, used);
    if (!pb_is_filled(wanted))
        return;
    for (int i = 0; i < matcher->recording->array_count; i++) {
        const bool is_output = i == matcher->computation->output;
        bool is_misnamed = false;
        for (int other = 0; other < matcher->buffer_count; other++)
            is_misnamed |= other != buffer && pb_is_filled(&matcher->buffers[other]) &&
                           names_buffer(matcher, i, other) && !names_buffer(matcher, i, buffer);
        if (!(matcher->computation->arrays & ~used & array_bit(i)) || is_misnamed ||
            (is_output && wanted->role == PB_INPUT && !matcher->forms->may_work_in_place &&
             !matcher->forms->may_overwrite_input) ||
            (computation_input_bytes(matcher->computation, matcher->recording, i) !=
                 bytes_in(matcher, i, wanted) &&
             !is_padded_input(matcher, i, bytes_in(matcher, i, wanted))))
            continue;
        Match further = match;
        further.array[buffer] = i;
        further.likelihood +=
            NAME_POINTS * (names_buffer(matcher, i, buffer) - 2 * is_output) + (used >> i == 0);
        /* What the host uploads only after a launch has used the array is more likely a step's result. */
        if (!matcher->recording->arrays[i].is_set && matcher->recording->arrays[i].uploaded_bytes > 0)
            further.likelihood -= 3 * NAME_POINTS;
        match_inputs(matcher, further, buffer + 1, used | array_bit(i));
    }
}

static void match_buffers(Matcher *matcher, Match match) {
    const PbWorkload *workload = matcher->workload;
    const Computation *computation = matcher->computation;
    PbMessage why;
    double volume = 1;
    for (int i = 0; i < workload->size_count; i++)
        volume *= (double)match.choice.problem.size[i];
    if (volume > 0x1p44 || (workload->validate && !workload->validate(workload, &match.choice.problem, &why)))
        return;
    matcher->buffer_count = workload->buffers(workload, &match.choice.problem, matcher->buffers);
    const PbBuffer *output = NULL;
    for (int b = 0; b < matcher->buffer_count; b++) {
        if (output && pb_is_checked(&matcher->buffers[b]))
            return;
        output = pb_is_checked(&matcher->buffers[b]) ? &matcher->buffers[b] : output;
    }
    for (int b = 0; b < PB_MAX_BUFFERS; b++)
        match.array[b] = NONE;
    const int64_t bytes = output ? bytes_in(matcher, computation->output, output) : -1,
                  whole = matcher->recording->arrays[computation->output].bytes;
    const bool is_single = output && pb_buffer_elements(output) == 1;
    if (bytes < 0 || computation->offset + bytes > whole ||
        !(bytes == computation->downloaded_bytes || bytes == whole || is_single))
        return;
    match_inputs(matcher, match, 0, 0);
    const int64_t blocks = computation->launches[computation->launch_count - 1]->blocks;
    match.host_adds = true;
    match.likelihood += computation->downloaded_bytes == blocks * bytes;
    if (is_single && matcher->forms->host_adds_sections && blocks > 1 &&
        blocks * bytes <= (computation->downloaded_bytes > 0 ? computation->downloaded_bytes : whole))
        match_inputs(matcher, match, 0, 0);
}

/* Tries every candidate for the counts that follow from the data, such as a matrix's non-zeros and
 * columns. */
static void match_counts(Matcher *matcher, Match match, int key) {
    if (key == SEARCHED_COUNTS || !matcher->forms->structure_is_sound ||
        !matcher->workload->count_keys[key]) {
        if (matcher->forms->complete_counts)
            matcher->forms->complete_counts(&match.choice.problem);
        match_buffers(matcher, match);
        return;
    }
    match.choice.problem.counted = true;
    for (int i = 0; i < matcher->side_count; i++) {
        match.choice.problem.count[key] = matcher->sides[i];
        match_counts(matcher, match, key + 1);
    }
}

/* Tries every candidate for each size, from `size` on. Most workloads get no side of 1, since a plain copy
 * would then pass as a transpose. */
static void match_sizes(Matcher *matcher, Match match, int size, int last_side) {
    if (size >= matcher->workload->size_count || size >= PB_MAX_SIZES) {
        match_counts(matcher, match, 0);
        return;
    }
    const bool may_be_flat = size > 0 && (matcher->forms->is_elementwise || matcher->forms->may_be_one_row);
    for (int i = 0; i < matcher->side_count + may_be_flat; i++) {
        Match further = match;
        further.choice.problem.size[size] = i < matcher->side_count ? matcher->sides[i] : 1;
        further.likelihood +=
            SIDE_POINTS * (i < matcher->passed_count || i == matcher->side_count) + (i >= last_side);
        match_sizes(matcher, further, size + 1, i);
        if (matcher->forms->is_elementwise && matcher->found.count > 0 && size > 0)
            return;
    }
}

static void add_side(Matcher *matcher, int64_t side) {
    for (int i = 0; i < matcher->side_count; i++)
        if (matcher->sides[i] == side)
            return;
    if (side > 1 && side <= INT32_MAX && matcher->side_count < MAX_SIDES)
        matcher->sides[matcher->side_count++] = side;
}

static void find_sides(Matcher *matcher) {
    const Computation *computation = matcher->computation;
    for (size_t i = 0; i < computation->launch_count && i < 3; i++)
        for (int n = 0; n < computation->launches[i]->integer_count; n++)
            add_side(matcher, computation->launches[i]->integers[n]);
    matcher->passed_count = matcher->side_count;
    for (int i = 0; i < matcher->recording->array_count; i++) {
        const RecordedArray *array = &matcher->recording->arrays[i];
        const int64_t elements =
            (array->uploaded_bytes > 0 ? array->uploaded_bytes : array->bytes) / element_bytes_of(array);
        const int64_t root =
            llround(pow((double)elements, matcher->workload->axes[2] == PB_NO_AXIS ? 1.0 / 2 : 1.0 / 3));
        if (computation->arrays & array_bit(i))
            add_side(matcher, elements);
        if (computation->arrays & array_bit(i) && matcher->workload->size_count > 1 &&
            elements % (root + !root) == 0)
            add_side(matcher, root);
    }
    for (size_t i = 0; i < matcher->search->number_count; i++)
        add_side(matcher, matcher->search->numbers[i].value);
}

/* Adds to `search` what the launches show of the parameters: the element type, the coefficients, and more
 * numbers to try. */
static void learn_from_launches(ProblemSearch *search, const Recording *recording,
                                const Computation *computation) {
    const PbForms *forms = pb_forms_of(search->sweep->workload);
    const RecordedLaunch *first = computation->launches[0];
    for (int i = 0; i < first->real_count && i < 2 && forms->centre; i++)
        setting_apply(search->sweep, i == 0 ? forms->centre : forms->neighbour,
                      arena_format(search->arena, "%.9g", first->reals[i]), &search->base);
    NamedNumber *numbers = NULL;
    size_t count = 0;
    for (size_t i = 0; i < search->number_count; i++)
        *PUSH(search->arena, numbers, count) = search->numbers[i];
    for (int i = 0; i < first->integer_count; i++)
        *PUSH(search->arena, numbers, count) = (NamedNumber){NULL, first->integers[i]};
    const RecordedArray *largest = NULL;
    for (const RecordedArray *it = recording->arrays; it < recording->arrays + recording->array_count; it++) {
        if (!(computation->arrays & array_bit((int)(it - recording->arrays))))
            continue;
        const int64_t elements =
                          (it->uploaded_bytes > 0 ? it->uploaded_bytes : it->bytes) / element_bytes_of(it),
                      root = llround(sqrt((double)elements));
        *PUSH(search->arena, numbers, count) = (NamedNumber){NULL, elements};
        if (root * root == elements)
            *PUSH(search->arena, numbers, count) = (NamedNumber){NULL, root};
        /* A histogram's counts may be longer than its input, and have another type. */
        const bool is_counts = forms->output_starts_at_zero && !forms->may_overwrite_input &&
                               it == &recording->arrays[computation->output];
        if (it->element_bytes > 0 && !is_counts && (!largest || it->uploaded_bytes > largest->uploaded_bytes))
            largest = it;
    }
    search->numbers = numbers;
    search->number_count = count;
    if (largest)
        problem_take_type(search->sweep, largest->element_bytes, largest->is_real, largest->is_unsigned,
                          &search->base);
}

static void match_related(Matcher *matcher, const char *param, int64_t value, const char *description) {
    ProblemChoice choice = {matcher->search->base, .description = description};
    if (setting_apply(matcher->search->sweep, param, arena_format(matcher->search->arena, "%" PRId64, value),
                      &choice.problem))
        match_sizes(matcher, (Match){.choice = choice, .likelihood = -1}, 0, 0);
}

/* In `for (exp = 1; largest / exp > 0; exp *= 10)` the host counts the passes from its own keys, and never
 * sees ours. */
static void match_short_keys(Matcher *matcher) {
    const RecordedArray *keys = NULL;
    for (int i = 0; i < matcher->recording->array_count; i++) {
        const RecordedArray *it = &matcher->recording->arrays[i];
        if (matcher->computation->arrays & array_bit(i) && it->upload_line > 0 &&
            (!keys || it->largest_word > keys->largest_word))
            keys = it;
    }
    const int bits = keys && !keys->is_real && keys->element_bytes == sizeof(int)
                         ? (int)log2(keys->largest_word + 1.0)
                         : 0;
    if (bits >= FEWEST_KEY_BITS)
        match_related(matcher, matcher->forms->key_bits, bits,
                      "the order of keys that are no larger than its own");
}

/* A program's first launch may leave each block's total in a second array, from which the host joins the
 * sections. Later launches may scan those totals, but do not touch the output. */
static void match_sections(Matcher *matcher) {
    const Recording *recording = matcher->recording;
    const RecordedLaunch *launch = recording->launches;
    bool has_totals = false;
    for (const Download *it = recording->downloads; it < recording->downloads + recording->download_count;
         it++)
        has_totals |= it->array != matcher->computation->output && launch->blocks > 1 &&
                      it->bytes == launch->blocks * recording->arrays[it->array].element_bytes;
    for (int i = 1; i < recording->launch_count; i++)
        has_totals &= !(recording->launches[i].arrays & array_bit(matcher->computation->output));
    for (int64_t each = 1; each <= 2 && has_totals; each++)
        match_related(matcher, matcher->forms->section, each * launch->block.x,
                      "each block's section, which its host code is left to join");
}

Matches matches_find(ProblemSearch search, const Recording *recording, const Computation *computation) {
    Matcher matcher = {&search,     search.sweep->workload, pb_forms_of(search.sweep->workload), recording,
                       computation, .side_count = 0};
    find_sides(&matcher);
    learn_from_launches(&search, recording, computation);
    const ProblemChoices choices = problems_to_try(&search);
    /* One format's arrays often make sense as another's, so the usual format has a clear lead. */
    for (size_t i = 0; i < choices.count; i++)
        match_sizes(&matcher,
                    (Match){.choice = choices.items[i],
                            .likelihood = i > 0                               ? 0
                                          : matcher.forms->structure_is_sound ? NAME_POINTS
                                                                              : 1},
                    0, 0);
    if (matcher.forms->key_bits)
        match_short_keys(&matcher);
    if (matcher.forms->section && !matcher.forms->host_adds_sections)
        match_sections(&matcher);
    return matcher.found;
}
