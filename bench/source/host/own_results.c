/* A program may look at its result after every step. So a verdict is provisional until the host resets the
 * array or the program ends, and is dropped if a launch carries on from the very same values. */
#include "bench/source/host/own_results.h"

#include "bench/base/hash.h"
#include "bench/base/memory.h"
#include "bench/source/infer/steps.h"
#include "kernels/elements.h"

#include <stdlib.h>

enum { LONGEST_FLAG = 2, MOST_MEMBERS = 8, SHORTEST_TELLING_NAME = 4 };

static uint64_t content_of(const Recorder *recorder, int array) {
    return hash_bytes(0, recorder->base[array], (size_t)recorder->recording->arrays[array].bytes);
}

void own_results_launching(Recorder *recorder, const RecordedLaunch *launch) {
    Recording *recording = recorder->recording;
    if (!recorder->judged_as || name_suits_workload(launch->kernel, recorder->judged_as) < 0)
        return;
    for (int i = 0; i < recording->array_count; i++) {
        if (!(launch->arrays & array_bit(i)) || !recorder->base[i])
            continue;
        OwnResult *provisional = &recording->own_results[i];
        if (provisional->verdict.outcome > recording->earlier_result.verdict.outcome &&
            recorder->judged_content[i] != content_of(recorder, i))
            recording->earlier_result = *provisional;
        provisional->verdict.outcome = PB_OWN_UNJUDGED;
        recorder->unjudged |= array_bit(i);
        recorder->partners[i] |= launch->arrays;
        if (launch->arrays != array_bit(i))
            recorder->last_launch[i] = *launch;
    }
}

/* Any number that no `int` holds becomes INT32_MAX, and an unsigned integer's largest becomes -1. */
static int as_int(const RecordedArray *array, const unsigned char *base, int64_t i) {
    const int bytes = element_bytes_of(array);
    int64_t whole = 0;
    memcpy(&whole, base + i * bytes, (size_t)pb_min(bytes, sizeof whole));
    const double value = array->is_real ? pb_load(bytes == 8 ? PB_F64 : PB_F32, base, i)
                         : bytes < 4 && whole == (1 << 8 * bytes) - 1 ? -1
                                                                      : (double)whole;
    return fabs(value) < INT32_MAX ? (int)value : INT32_MAX;
}

/* A name such as `dl`, or that of a pointer within a helper which allocates every array, says less than a
 * kernel's parameter. */
static const char *name_of(const Recorder *recorder, const RecordedArray *array) {
    const Recording *recording = recorder->recording;
    bool says_little = strlen(array->name) < SHORTEST_TELLING_NAME;
    for (const RecordedArray *it = recording->arrays; it < recording->arrays + recording->array_count; it++)
        says_little |= it != array && text_equal(it->name, array->name);
    return says_little && *array->parameter ? array->parameter : *array->name ? array->name : "an array";
}

/* `*copy` receives what the caller must free. */
static PbOwnArray view_of(const Recorder *recorder, int index, int **copy) {
    const RecordedArray *array = &recorder->recording->arrays[index];
    const int members = array->struct_bytes / (int)sizeof(int);
    PbOwnArray view = {name_of(recorder, array), (const int *)recorder->base[index],
                       array->bytes / element_bytes_of(array),
                       members > 1 && members <= MOST_MEMBERS ? members : 1};
    if (element_bytes_of(array) == sizeof(int) && !array->is_real)
        return view;
    view.values = *copy = xcalloc((size_t)view.count + 1, sizeof **copy);
    for (int64_t i = 0; i < view.count; i++)
        (*copy)[i] = as_int(array, recorder->base[index], i);
    return view;
}

static bool holds_data(const Recorder *recorder, int index) {
    const RecordedArray *array = &recorder->recording->arrays[index];
    return recorder->base[index] && array->bytes / element_bytes_of(array) > LONGEST_FLAG &&
           !(array->is_real && array->element_bytes < (int)sizeof(float)) && !array->holds_pointers;
}

/* Kernels may build an input, but they do not change one that the host has uploaded. */
static bool is_scratch(const RecordedArray *array) {
    return array->is_changed && ((array->uploaded_bytes > 0 && !array->is_managed) ||
                                 name_has(array->name, "frontier queue mask visited"));
}

void own_results_judge(Recorder *recorder, int array, const Download *download) {
    Recording *recording = recorder->recording;
    if (!(recorder->unjudged & array_bit(array)) || !holds_data(recorder, array) || recorder->is_partly_run)
        return;
    recorder->unjudged &= ~array_bit(array);
    const RecordedLaunch *launch = &recorder->last_launch[array];
    PbOwnArray inputs[MAX_ARRAYS];
    int *copies[MAX_ARRAYS] = {NULL};
    int64_t numbers[MAX_RECORDED_NUMBERS + 1];
    memcpy(numbers, launch->integers, sizeof launch->integers);
    PbOwnResult result = {view_of(recorder, array, &copies[array]),
                          .is_changed = recording->arrays[array].is_changed,
                          .is_downloaded = download != NULL,
                          .inputs = inputs,
                          .numbers = numbers,
                          .number_count = launch->integer_count,
                          .kernel = launch->kernel,
                          .name_has = name_has};
    if (download)
        numbers[result.number_count++] = download->bytes / element_bytes_of(&recording->arrays[array]);
    for (int i = 0; i < recording->array_count; i++)
        if (i != array && holds_data(recorder, i) && !recording->arrays[i].is_reused &&
            (recorder->partners[array] & array_bit(i) || recording->arrays[i].is_symbol) &&
            !is_scratch(&recording->arrays[i]))
            inputs[result.input_count++] = view_of(recorder, i, &copies[i]);
    OwnResult *own = &recording->own_results[array];
    *own = (OwnResult){.array = array, .download = download ? *download : (Download){0}};
    pb_forms_of(recorder->judged_as)->judge_own_result(&result, &own->verdict);
    recorder->judged_content[array] = content_of(recorder, array);
    for (int i = 0; i < MAX_ARRAYS; i++)
        free(copies[i]);
}

void own_results_judge_all(Recorder *recorder, ArraySet arrays) {
    for (int i = 0; i < recorder->recording->array_count; i++)
        if (arrays & array_bit(i))
            own_results_judge(recorder, i, NULL);
}

const OwnResult *own_results_decisive(const Recording *recording) {
    const OwnResult *decisive = &recording->earlier_result;
    for (const OwnResult *it = recording->own_results; it < recording->own_results + MAX_ARRAYS; it++)
        if (it->verdict.outcome > decisive->verdict.outcome ||
            (decisive->verdict.size == 0 && it->verdict.outcome == decisive->verdict.outcome))
            decisive = it;
    return decisive;
}
