#include "bench/source/host/values.h"

#include "bench/base/memory.h"
#include "bench/run/worker/diagnose.h"
#include "bench/run/worker/host_code.h"
#include "kernels/elements.h"
#include "kernels/random.h"

#include <math.h>
#include <stdlib.h>
#include <sys/mman.h>

/* The reference is computed at the program's own size, unless that costs more than these limits. */
static const double MOST_STEPS = 1e10, MOST_BYTES = 1 << 30;
static const double SMALL_THREADS = 1 << 22, SMALL_STEPS = 1e7;

enum {
    WHOLE_NUMBER_SCALE = 8,
    LARGE_SUM = 1 << 28,
    TINY_ELEMENTS = 128,
    TINY_ROUNDS = 12,
    WATCHED_ROUND = -1,
    MOST_WATCHED_ELEMENTS = 1 << 13
};

typedef struct Judging {
    const ValuesTrial *trial;
    const Match *match;
    const PbForms *forms;
    Dataset dataset;
    int output; /* the index of the output buffer */
    PbType output_type;
    int64_t output_count; /* the number of elements in the program's output */
    Substitution substitution;
    bool is_partly_run, is_watched;
    bool has_failed; /* the run had a race or a fault on our inputs */
    Finding failure;
    int64_t unwritten;
} Judging;

/* Returns a matrix that is stored by rows as one that is stored by columns, and frees the original. */
static void *by_columns(unsigned char *by_rows, PbDim3 extent, size_t element_bytes) {
    unsigned char *turned = xcalloc((size_t)pb_volume(extent), element_bytes);
    for (int64_t row = 0; row < extent.y; row++)
        for (int64_t column = 0; column < extent.x; column++)
            memcpy(turned + (size_t)(column * extent.y + row) * element_bytes,
                   by_rows + (size_t)(row * extent.x + column) * element_bytes, element_bytes);
    free(by_rows);
    return turned;
}

/* The type in which the program holds an input. */
static PbType own_type(const Judging *judging, int buffer) {
    return array_type(judging->forms, &judging->trial->recording->arrays[judging->match->array[buffer]],
                      &judging->dataset.buffer[buffer]);
}

/* Returns an input converted to the type of the program's array. Real values become small integers for a
 * program that uses int. */
static void *converted_input(Judging *judging, int buffer) {
    const PbBuffer *ours = &judging->dataset.buffer[buffer];
    const int array = judging->match->array[buffer];
    const PbType type = own_type(judging, buffer);
    const int64_t count = pb_buffer_elements(ours);
    void *input = judging->dataset.input[buffer],
         *theirs = xcalloc((size_t)count, (size_t)pb_type_bytes(type));
    for (int64_t i = 0; i < count && type != ours->type; i++) {
        if (pb_type_is_real(ours->type) && !pb_type_is_real(type))
            pb_store(ours->type, input, i, round(WHOLE_NUMBER_SCALE * pb_load(ours->type, input, i)));
        pb_store(type, theirs, i, pb_load(ours->type, input, i));
    }
    if (type == ours->type)
        memcpy(theirs, input, (size_t)pb_buffer_bytes(ours));
    judging->substitution.input_bytes[array] = count * pb_type_bytes(type);
    return judging->trial->turns_corner && buffer == 1
               ? by_columns(theirs, ours->extent, (size_t)pb_type_bytes(type))
               : theirs;
}

static void *share_memory(size_t bytes) {
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

/* A sparse matrix keeps the program's own indices, and gets our values. */
static bool prepare_beside_structure(Judging *judging, int buffer, PbDraw draw) {
    const PbBuffer *it = &judging->dataset.buffer[buffer];
    const int array = judging->match->array[buffer];
    if (array == NONE) {
        memset(judging->dataset.input[buffer], 0xFF, (size_t)pb_buffer_bytes(it));
        return true;
    }
    const bool marks_padding = judging->forms->is_padded &&
                               judging->forms->is_padded(&judging->dataset.problem) &&
                               judging->dataset.buffer[buffer > 0 ? buffer - 1 : 0].type != PB_F32;
    if (it->type == PB_F32 && !marks_padding) {
        pb_fill_uniform(judging->dataset.input[buffer], pb_buffer_elements(it), -1, 1,
                        pb_sequence(draw, buffer));
        judging->substitution.input[array] = converted_input(judging, buffer);
        return true;
    }
    judging->substitution.input_bytes[array] =
        pb_buffer_elements(it) * pb_type_bytes(own_type(judging, buffer));
    judging->substitution.kept[array] = share_memory((size_t)judging->substitution.input_bytes[array]);
    return judging->substitution.kept[array] != NULL;
}

static bool compute_reference(Judging *judging, PbDraw draw) {
    const PbWorkload *workload = judging->trial->sweep->workload;
    Dataset *dataset = &judging->dataset;
    for (int b = 0; b < dataset->count; b++) {
        const int array = pb_is_filled(&dataset->buffer[b]) ? judging->match->array[b] : NONE;
        const void *kept = array == NONE ? NULL : judging->substitution.kept[array];
        for (int64_t i = 0; kept && i < pb_buffer_elements(&dataset->buffer[b]); i++)
            pb_store(dataset->buffer[b].type, dataset->input[b], i,
                     fmax(INT32_MIN, fmin(INT32_MAX, pb_load(own_type(judging, b), kept, i))));
    }
    if (judging->forms->layout_mistake)
        *judging->trial->layout_mistake = judging->forms->layout_mistake(&dataset->problem, dataset->input);
    return (!judging->forms->structure_is_sound ||
            judging->forms->structure_is_sound(&dataset->problem, dataset->input)) &&
           workload->reference(workload, &dataset->problem, draw, dataset->input, dataset->expected);
}

/* Raises integer terms until their sum needs more than a float's 24 bits, so that a `float` that holds it
 * shows. */
static void raise_terms(Dataset *dataset) {
    const int64_t count = pb_buffer_elements(&dataset->buffer[0]);
    for (int64_t i = 0; i < count && dataset->buffer[0].type == PB_I32; i++)
        ((int *)dataset->input[0])[i] += (int)(LARGE_SUM / count);
}

/* A program may upload its input to both of the arrays between which its passes alternate. */
static void fill_twins(Judging *judging, int array) {
    const Recording *recording = judging->trial->recording;
    Substitution *it = &judging->substitution;
    for (int i = 0; it->input[array] && i < recording->array_count; i++)
        if (!it->input[i] && !it->kept[i] &&
            arrays_are_twins(judging->forms, &recording->arrays[i], &recording->arrays[array])) {
            it->input_bytes[i] = it->input_bytes[array];
            it->input[i] =
                memcpy(xcalloc((size_t)it->input_bytes[i], 1), it->input[array], (size_t)it->input_bytes[i]);
        }
}

static bool prepare_inputs(Judging *judging, PbDraw draw) {
    const PbWorkload *workload = judging->trial->sweep->workload;
    Dataset *dataset = &judging->dataset;
    if (workload->cost(workload, &dataset->problem).steps > MOST_STEPS ||
        dataset_device_bytes(dataset) > MOST_BYTES || !dataset_allocate(dataset))
        return false;
    const bool keeps_structure = judging->forms->structure_is_sound != NULL;
    if (!keeps_structure)
        workload->fill(workload, &dataset->problem, draw, dataset->input);
    if (judging->forms->section && dataset->problem.family > 0)
        raise_terms(dataset);
    bool ok = true;
    for (int b = 0; ok && b < dataset->count; b++) {
        judging->output = pb_is_checked(&dataset->buffer[b]) ? b : judging->output;
        if (pb_is_filled(&dataset->buffer[b]) && keeps_structure)
            ok = prepare_beside_structure(judging, b, draw);
        else if (pb_is_filled(&dataset->buffer[b]))
            judging->substitution.input[judging->match->array[b]] = converted_input(judging, b);
    }
    for (int b = 0; ok && b < dataset->count; b++)
        if (judging->match->array[b] != NONE)
            fill_twins(judging, judging->match->array[b]);
    return ok;
}

/* A histogram or a bucket sort of reals may count on a range of values, and so fault on ours. A merge may
 * not, and a sort of integers that does is matched again with keys no larger than its own. */
static bool takes_any_keys(const Judging *judging) {
    return judging->forms->work_items ? !judging->forms->input_texts
                                      : judging->forms->key_bits && !pb_type_is_real(own_type(judging, 0));
}

static void look_at_host_copy(void *recorder, void *shared, const RuntimeReport *report) {
    (void)shared, (void)report;
    recorder_look_at_host_copy(recorder);
}

static bool run_substituted(Judging *judging, unsigned char *shared) {
    const Computation *computation = judging->trial->computation;
    Substitution *it = &judging->substitution;
    it->first = computation->launches[0]->first;
    it->last = computation->launches[computation->launch_count - 1]->last;
    it->ends_at_download = judging->forms->iterates && computation->downloads == 1 &&
                           (computation->is_last || !computation->has_steps_downloaded);
    it->ends_at_last_download = it->ends_at_download && computation->has_steps_downloaded;
    /* A kernel may add to an output that the program has read from the numbers that we made up. */
    const Recording *recording = judging->trial->recording;
    const RecordedArray *output = &recording->arrays[computation->output];
    if (judging->forms->output_starts_at_zero && judging->forms->input_texts && output->upload_line > 0 &&
        output->first_unset_byte < 0 && (recording->reads_input_first || recording->reads_stand_in) &&
        !it->input[computation->output] && !it->kept[computation->output]) {
        it->input[computation->output] = xcalloc((size_t)output->bytes, 1);
        it->input_bytes[computation->output] = output->bytes;
    }
    it->follows_host = judging->trial->follows_host;
    it->output = computation->output;
    it->output_offset = computation->offset;
    it->before = shared;
    it->after = shared + it->output_bytes;
    it->is_done = (bool *)(shared + 2 * it->output_bytes);
    Recorder recorder = {.recording = xcalloc(1, sizeof(Recording)),
                         .substitution = it,
                         .may_skip_repeats = !judging->forms->iterates};
    const RuntimeObserver observer = recorder_observer(&recorder);
    ProgramRequest request = judging->trial->request;
    request.runtime.observer = &observer;
    request.after = it->follows_host ? look_at_host_copy : NULL;
    request.context = &recorder;
    request.runtime.unchecked = !judging->is_watched;
    request.runtime.checks_small_launches = false;
    ProgramOutcome outcome;
    Error ignored;
    const bool ran = program_run(&request, &outcome, &ignored) && *it->is_done;
    judging->is_partly_run = outcome.report->partly_run;
    for (const Finding *finding = outcome.report->findings;
         finding < outcome.report->findings + outcome.report->finding_count && !judging->has_failed;
         finding++) {
        judging->has_failed = finding->severity == SEVERITY_FAILURE &&
                              (finding->kind == FINDING_RACE ||
                               (finding->kind == FINDING_KERNEL_FAULT && takes_any_keys(judging)));
        judging->failure = *finding;
    }
    program_outcome_free(&outcome);
    free(recorder.recording);
    return ran;
}

/* The corner blocks of a launch always run, so a grid that covers the output writes its first and last
 * elements. */
static bool is_corner(const Output *output, int64_t index) {
    return !output->buffer->border_optional &&
           (index == 0 || index == pb_buffer_elements(output->buffer) - 1);
}

/* Copies the program's output into the dataset. A wrong element that no launch changed is replaced with
 * poison, so that the diagnosis reports it as never written. */
static void take_output(Judging *judging) {
    const Substitution *substitution = &judging->substitution;
    const Output output = output_of(&judging->dataset, judging->output);
    const PbType type = output.buffer->type;
    const size_t ours = (size_t)pb_type_bytes(type), theirs = (size_t)pb_type_bytes(judging->output_type);
    unsigned char *got = judging->dataset.got[judging->output];
    double sum = 0;
    for (int64_t i = 0; i < judging->output_count; i++) {
        double value = pb_load(judging->output_type, substitution->after, i);
        sum += value;
        if (judging->match->host_adds)
            continue;
        if (pb_type_is_real(judging->output_type) && !pb_type_is_real(type))
            value = fabs(value) < 1e9 ? floor(value + 1e-3) : -1;
        if (judging->output_type == type)
            memcpy(got + ours * (size_t)i, substitution->after + ours * (size_t)i, ours);
        else
            pb_store(type, got, i, type == PB_U8 ? (double)(uint8_t)(int64_t)value : value);
        const bool is_unchanged = memcmp(substitution->before + theirs * (size_t)i,
                                         substitution->after + theirs * (size_t)i, theirs) == 0;
        const bool may_stay = output.buffer->border_optional &&
                              output_depth(&output, output_position(&output, i)) < output.buffer->border;
        if (is_unchanged && (may_stay || judging->is_partly_run) && !is_corner(&output, i))
            pb_store(type, got, i, output_expected(&output, i));
        else if (is_unchanged && !output_accepts(&output, i, pb_load(type, got, i)) &&
                 !substitution->input[substitution->output])
            memset(got + ours * (size_t)i, POISON_A, ours), judging->unwritten++;
    }
    if (judging->match->host_adds)
        pb_store(type, got, 0, sum);
}

static bool adds_to_unset_output(const Judging *judging) {
    const Substitution *it = &judging->substitution;
    bool is_unset =
        judging->forms->output_starts_at_zero && judging->trial->recording->arrays[it->output].is_managed;
    for (int64_t i = 0; is_unset && i < it->output_bytes; i++)
        is_unset = it->before[i] == UNSET_HOST_BYTE;
    return is_unset;
}

static ValuesVerdict compare(Judging *judging, Result *result) {
    take_output(judging);
    Trial compared = {0};
    trial_compare(&judging->dataset, 0, POISON_A, &compared);
    if (!trial_failed(&compared))
        return judging->is_partly_run ? VALUES_RIGHT_AT_EDGES : VALUES_RIGHT;
    diagnose_output(&judging->dataset, &compared, result);
    const Substitution *it = &judging->substitution;
    if (adds_to_unset_output(judging))
        text_set(
            &result->diagnosis.hint,
            "Nothing sets the output before the launch, and cudaMallocManaged does not promise zeros. If the kernel adds to it, clear it first.");
    if (!judging->forms->addresses_ignore_values && judging->forms->output_starts_at_zero &&
        judging->trial->recording->arrays[it->output].is_changed &&
        memcmp(it->before, it->after, (size_t)it->output_bytes) == 0)
        return VALUES_IGNORED;
    /* A wrong pixel may by chance equal its old value, so the output counts as unwritten only if most of the
     * wrong elements are unchanged. */
    if (2 * judging->unwritten > compared.wrong.wrong && judging->output_count > 1 &&
        !judging->forms->iterates && !(judging->is_partly_run && judging->forms->output_starts_at_zero))
        return VALUES_UNWRITTEN;
    return judging->is_partly_run ? VALUES_UNJUDGED : VALUES_DIFFER;
}

static ValuesVerdict judge_family(const ValuesTrial *trial, const Match *match, int family, int round,
                                  Result *result) {
    const PbWorkload *workload = trial->sweep->workload;
    const PbDraw draw = {(uint64_t)trial->sweep->settings.seed + (uint64_t)round, family > 0};
    PbProblem problem = match->choice.problem;
    problem.family = family;
    Judging judging = {trial, match, pb_forms_of(workload), dataset_describe(workload, &problem),
                       .output = 0};
    judging.is_watched = round == WATCHED_ROUND;
    Substitution *substitution = &judging.substitution;
    ValuesVerdict verdict = VALUES_UNJUDGED;
    if (prepare_inputs(&judging, draw)) {
        const Computation *computation = trial->computation;
        const PbBuffer *output = &judging.dataset.buffer[judging.output];
        judging.output_type =
            array_type(judging.forms, &trial->recording->arrays[computation->output], output);
        judging.output_count = match->host_adds ? computation->launches[computation->launch_count - 1]->blocks
                                                : pb_buffer_elements(output);
        substitution->output_bytes = judging.output_count * pb_type_bytes(judging.output_type);
        const size_t bytes = 2 * (size_t)substitution->output_bytes + 1;
        unsigned char *shared = share_memory(bytes);
        const bool has_ended = shared && run_substituted(&judging, shared);
        if (judging.has_failed)
            verdict = VALUES_DIFFER;
        else if (has_ended && compute_reference(&judging, draw))
            verdict = compare(&judging, result);
        if (judging.has_failed)
            result_blame_finding(result, &judging.failure, NULL);
        if (shared)
            munmap(shared, bytes);
    }
    for (int i = 0; i < MAX_ARRAYS; i++) {
        free((void *)substitution->input[i]);
        if (substitution->kept[i])
            munmap(substitution->kept[i], (size_t)substitution->input_bytes[i]);
    }
    dataset_free(&judging.dataset);
    return verdict;
}

/* Whether the program is quick enough to be run once for each family of inputs. */
static bool is_small(const ValuesTrial *trial, const PbProblem *problem) {
    const PbWorkload *workload = trial->sweep->workload;
    double threads = 0;
    for (size_t i = 0; i < trial->computation->launch_count; i++) {
        const RecordedLaunch *it = trial->computation->launches[i];
        threads += (double)it->blocks * (double)pb_volume(it->block) * (double)(it->last - it->first + 1);
    }
    return threads <= SMALL_THREADS && workload->cost(workload, problem).steps <= SMALL_STEPS;
}

ValuesVerdict values_judge(const ValuesTrial *trial, const Match *match, Result *result) {
    const PbWorkload *workload = trial->sweep->workload;
    const ValuesVerdict verdict = judge_family(trial, match, 0, 0, result);
    if (verdict != VALUES_RIGHT || match->choice.problem.counted || workload->size_count >= 3)
        return verdict;
    /* A long sum's tolerance could hide a dropped element, so even a large program gets the second family,
     * whose sums are exact. */
    const int most = is_small(trial, &match->choice.problem) ? PB_MAX_FAMILIES : 2;
    const bool follows_data =
        pb_forms_of(workload)->needs_its_launch && !pb_forms_of(workload)->addresses_ignore_values;
    /* A few keys take few of the paths through a sort or a merge, so such a program gets many draws. */
    const bool is_tiny =
        most > 2 && follows_data && problem_elements(workload, &match->choice.problem) <= TINY_ELEMENTS;
    for (int round = 0; round < (is_tiny ? TINY_ROUNDS : 1); round++)
        for (int family = round == 0; family < workload->family_count; family++) {
            const bool is_hardest =
                text_equal(workload->families[family].name, pb_forms_of(workload)->hardest_family);
            if (round == 0 ? family >= most && !is_hardest : family >= 2)
                continue;
            const ValuesVerdict other = judge_family(trial, match, family, round, result);
            if (other != VALUES_UNJUDGED && other < VALUES_RIGHT_AT_EDGES)
                return VALUES_DIFFER_FOR_SOME;
        }
    /* Which threads meet depends on the data, and a program's own keys may be all equal or in order already.
     */
    const bool may_hide_races = most > 2 && follows_data &&
                                problem_elements(workload, &match->choice.problem) <= MOST_WATCHED_ELEMENTS;
    return may_hide_races && judge_family(trial, match, 0, WATCHED_ROUND, result) == VALUES_DIFFER
               ? VALUES_DIFFER_FOR_SOME
               : verdict;
}
