#include "bench/source/host/recording.h"

#include "bench/base/hash.h"
#include "bench/base/process.h"
#include "bench/source/host/own_results.h"

#include <string.h>
#include <sys/time.h>
#include <unistd.h>

/* A benchmark's loop launches one kernel a hundred times, and the first few show all that there is to see. */
enum {
    USES_WATCHED = 4,
    MOST_REPEATS = 3,
    NOT_RECORDED = -1,
    UNSET_RUN_BYTES = 16,
    LARGEST_STRUCT = 256,
    FLAG_BYTES = 8
};

static int array_at(const Recorder *recorder, const void *address) {
    for (int i = 0; i < recorder->recording->array_count; i++)
        if (recorder->base[i] && (uintptr_t)address - (uintptr_t)recorder->base[i] <
                                     (uintptr_t)recorder->recording->arrays[i].bytes)
            return i;
    return NOT_RECORDED;
}

static int array_of(Recorder *recorder, const MemoryRange *range) {
    Recording *recording = recorder->recording;
    const int known = range ? array_at(recorder, range->base) : NOT_RECORDED;
    if (!range || known != NOT_RECORDED || range->bytes == 0 || recording->array_count == MAX_ARRAYS)
        return known;
    if (recorder->has_timer)
        setitimer(ITIMER_PROF, &(struct itimerval){0}, NULL);
    RecordedArray *array = &recording->arrays[recording->array_count];
    const bool is_managed = range->kind >= MEMORY_MANAGED;
    *array = (RecordedArray){.bytes = range->bytes,
                             .uploaded_bytes = is_managed ? range->bytes : 0,
                             .is_symbol = range->kind == MEMORY_SYMBOL,
                             .is_managed = is_managed,
                             .is_set = is_managed,
                             .is_pitched = range->pitch > 0};
    text_copy(array->name, sizeof array->name, range->name);
    recorder->base[recording->array_count] = range->base;
    return recording->array_count++;
}

static void on_allocated(void *context, const MemoryRange *range) {
    if (range->kind < MEMORY_PINNED)
        array_of(context, range);
}

void recorder_look_at_host_copy(Recorder *recorder) {
    const Substitution *it = recorder->substitution;
    if (!recorder->host_copy || memcmp(it->after, recorder->host_copy, (size_t)it->output_bytes) == 0)
        return;
    memcpy(it->after, recorder->host_copy, (size_t)it->output_bytes);
    recorder->host_copy = NULL;
    runtime_stop();
}

/* Takes a last look at the host's copy of the output as that is freed. Other blocks are passed over, since
 * the host may free scratch memory while its work is only half done. */
static void on_freeing_on_host(void *context, const void *block) {
    Recorder *recorder = context;
    if (block != recorder->host_copy)
        return;
    recorder_look_at_host_copy(recorder);
    recorder->host_copy = NULL;
}

static void on_freeing(void *context, const MemoryRange *range) {
    Recorder *recorder = context;
    recorder_look_at_host_copy(recorder);
    on_freeing_on_host(recorder, range->base);
    const int array = array_at(recorder, range->base);
    if (array == NOT_RECORDED)
        return;
    /* An input may be freed before the result that depends on it. Scratch may be freed after every step. */
    if (!recorder->recording->arrays[array].is_changed)
        own_results_judge_all(recorder, recorder->partners[array]);
    own_results_judge(recorder, array, NULL);
    recorder->base[array] = NULL;
}

static void on_waited(void *context) {
    Recorder *recorder = context;
    for (int i = 0; i < recorder->recording->array_count; i++)
        if (recorder->recording->arrays[i].is_managed)
            own_results_judge(recorder, i, NULL);
}

static bool is_substituting(const Recorder *recorder) {
    return recorder->substitution && recorder->place > recorder->substitution->first;
}

static void substitute(const Recorder *recorder, int array, int64_t offset, int64_t end) {
    const Substitution *substitution = recorder->substitution;
    end = end < substitution->input_bytes[array] ? end : substitution->input_bytes[array];
    if (substitution->input[array] && recorder->base[array] && offset < end)
        memcpy(recorder->base[array] + offset, (const char *)substitution->input[array] + offset,
               (size_t)(end - offset));
}

/* Host memory that nothing has written is recognised by a run of the bytes that it starts with. */
static void note_upload(RecordedArray *array, const Transfer *transfer) {
    unsigned char unset[UNSET_RUN_BYTES];
    memset(unset, UNSET_HOST_BYTE, sizeof unset);
    const unsigned char *found =
        transfer->rows == 1 ? memmem(transfer->from, (size_t)transfer->width, unset, sizeof unset) : NULL;
    array->upload_line = transfer->site.line;
    array->upload_source = (uintptr_t)transfer->from;
    array->upload_hash = hash_bytes(0, transfer->from, (size_t)transfer->width);
    array->first_unset_byte = found ? found - transfer->from : -1;
    for (int64_t at = 0; at + (int64_t)sizeof(uint32_t) <= transfer->width; at += sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, transfer->from + at, sizeof word);
        array->nonzero_bytes = word != 0 ? at + (int64_t)sizeof word : array->nonzero_bytes;
        array->largest_word = word > array->largest_word ? word : array->largest_word;
    }
}

static uint64_t content_of_copy(const Transfer *transfer) {
    return hash_bytes(1, transfer->to, (size_t)transfer->width);
}

static void on_set(void *context, const Transfer *transfer) {
    Recorder *recorder = context;
    const int index = array_of(recorder, transfer->to_range);
    recorder->repeats = 0;
    if (index == NOT_RECORDED)
        return;
    RecordedArray *array = &recorder->recording->arrays[index];
    const int64_t offset = transfer->to - recorder->base[index],
                  end = offset + transfer->width * transfer->rows;
    if (end - offset == array->bytes)
        recorder->unjudged &= ~array_bit(index);
    array->is_set |= recorder->uses[index] == 0;
    array->is_reused |=
        transfer->from && offset == 0 && recorder->uses[index] > 0 && end != array->uploaded_bytes;
    if (transfer->from && end > array->uploaded_bytes)
        array->uploaded_bytes = end;
    if (transfer->from && recorder->uses[index] == 0 && !recorder->substitution)
        note_upload(array, transfer);
    if (!transfer->from || (recorder->place > 0 && content_of_copy(transfer) == recorder->downloaded))
        return;
    recorder->fresh_bytes = end - offset > recorder->fresh_bytes ? end - offset : recorder->fresh_bytes;
    if (is_substituting(recorder))
        substitute(recorder, index, offset, end);
}

static void snapshot(const Recorder *recorder, unsigned char *to) {
    const Substitution *substitution = recorder->substitution;
    const int output = substitution->output;
    if (recorder->base[output] &&
        substitution->output_offset + substitution->output_bytes <= recorder->recording->arrays[output].bytes)
        memcpy(to, recorder->base[output] + substitution->output_offset, (size_t)substitution->output_bytes);
    else if (to == substitution->after)
        *substitution->is_done = false;
}

static void end_substitution(const Recorder *recorder) {
    if (recorder->has_followed_host)
        return;
    *recorder->substitution->is_done = true;
    snapshot(recorder, recorder->substitution->after);
    if (!recorder->substitution->ends_at_last_download && !recorder->substitution->follows_host)
        runtime_stop();
}

/* A loop may read a flag thousands of times before the result is copied back. So once the table is full, a
 * new record takes the place of the latest one that has since been repeated. */
static void add_download(Recording *recording, Download download) {
    /* Repeats are sought only among the last few records, since a program may download a million single
     * elements. */
    enum { LONGEST_LOOP = 8 };
    Download *all = recording->downloads;
    for (int i = MAX_DOWNLOADS;
         i-- > MAX_DOWNLOADS - LONGEST_LOOP && recording->download_count == MAX_DOWNLOADS;)
        for (int earlier = i; earlier-- > i - LONGEST_LOOP;)
            if (all[earlier].array == all[i].array && all[earlier].offset == all[i].offset &&
                all[earlier].bytes == all[i].bytes) {
                memmove(all + earlier, all + earlier + 1,
                        (size_t)(--recording->download_count - earlier) * sizeof *all);
                break;
            }
    if (recording->download_count < MAX_DOWNLOADS)
        all[recording->download_count++] = download;
}

static void on_downloaded(void *context, const Transfer *transfer) {
    Recorder *recorder = context;
    Recording *recording = recorder->recording;
    const int array = array_of(recorder, transfer->from_range);
    recorder->repeats = 0;
    if (array == NOT_RECORDED)
        return;
    const Download download = {array, transfer->site.line, transfer->from - recorder->base[array],
                               transfer->width * transfer->rows, recording->launch_count};
    add_download(recording, download);
    own_results_judge(recorder, array, &download);
    if (download.bytes > FLAG_BYTES)
        recorder->downloaded = content_of_copy(transfer);
    const Substitution *substitution = recorder->substitution;
    if (!is_substituting(recorder) || array != substitution->output)
        return;
    if (substitution->ends_at_download)
        end_substitution(recorder);
    if (substitution->follows_host && *substitution->is_done && !recorder->has_followed_host &&
        download.bytes == substitution->output_bytes) {
        recorder->host_copy = transfer->to;
        recorder->has_followed_host = true;
    }
}

static void begin_step(Recorder *recorder, RecordedLaunch launch) {
    Recording *recording = recorder->recording;
    const Substitution *substitution = recorder->substitution;
    if (substitution && recorder->place == substitution->first) {
        for (int i = 0; i < recording->array_count; i++)
            substitute(recorder, i, 0, recording->arrays[i].bytes);
        for (int i = 0; i < recording->array_count; i++)
            if (substitution->kept[i] && recorder->base[i] &&
                substitution->input_bytes[i] <= recording->arrays[i].bytes)
                memcpy(substitution->kept[i], recorder->base[i], (size_t)substitution->input_bytes[i]);
        snapshot(recorder, substitution->before);
    }
    launch.fresh_bytes = recorder->fresh_bytes;
    recorder->fresh_bytes = 0;
    launch.first = launch.last = recorder->place++;
    RecordedLaunch *last = &recording->launches[MAX_RECORDED_LAUNCHES - 1];
    if (recording->launch_count < MAX_RECORDED_LAUNCHES) {
        recording->launches[recording->launch_count++] = launch;
    } else {
        last->last = launch.last;
        last->arrays |= launch.arrays;
    }
}

static void end_step(const Recorder *recorder) {
    const Substitution *substitution = recorder->substitution;
    if (substitution && !substitution->ends_at_download && recorder->place - 1 == substitution->last)
        end_substitution(recorder);
}

static void on_copied(void *context, const Transfer *transfer) {
    Recorder *recorder = context;
    const int to = array_of(recorder, transfer->to_range), from = array_of(recorder, transfer->from_range);
    recorder->repeats = 0;
    if (to == NOT_RECORDED || from == NOT_RECORDED)
        return;
    begin_step(recorder, (RecordedLaunch){.arrays = array_bit(to) | array_bit(from)});
    /* The copy is repeated, since begin_step may just have replaced the inputs. */
    for (int64_t row = 0; row < transfer->rows; row++)
        memmove(transfer->to + row * transfer->to_pitch, transfer->from + row * transfer->from_pitch,
                (size_t)transfer->width);
    recorder->recording->arrays[to].is_changed = true;
    end_step(recorder);
}

static void add_integer(RecordedLaunch *launch, const void *value, size_t bytes) {
    int64_t integer = 0;
    memcpy(&integer, value, bytes < sizeof integer ? bytes : sizeof integer);
    if (launch->integer_count < MAX_RECORDED_NUMBERS)
        launch->integers[launch->integer_count++] = integer;
}

/* A struct such as {int width, height; float *elements;} is searched for pointers and sizes. */
static void add_struct(const Recorder *recorder, RecordedLaunch *launch, const unsigned char *bytes,
                       size_t count) {
    for (size_t at = 0; at + sizeof(int) <= count; at += sizeof(int)) {
        void *pointer = NULL;
        if (at % sizeof pointer == 0 && at + sizeof pointer <= count)
            memcpy((void *)&pointer, bytes + at, sizeof pointer);
        const int array = array_at(recorder, pointer);
        if (array == NOT_RECORDED) {
            add_integer(launch, bytes + at, sizeof(int));
        } else {
            launch->arrays |= array_bit(array);
            at += sizeof(int);
        }
    }
}

/* A kernel that takes `CSRGraph *graph` uses the arrays that the struct points to. */
static void add_pointed_struct(Recorder *recorder, RecordedLaunch *launch, int index) {
    RecordedArray *array = &recorder->recording->arrays[index];
    if (array->bytes != array->struct_bytes || array->bytes > LARGEST_STRUCT)
        return;
    RecordedLaunch with_members = *launch;
    with_members.arrays = 0;
    add_struct(recorder, &with_members, recorder->base[index], (size_t)array->bytes);
    array->holds_pointers = with_members.arrays != 0;
    with_members.arrays |= launch->arrays & ~array_bit(index);
    if (array->holds_pointers)
        *launch = with_members;
}

static void add_argument(Recorder *recorder, RecordedLaunch *launch, const LaunchArgument *argument,
                         int position) {
    const int index = argument->kind == VALUE_POINTER ? array_of(recorder, argument->range) : NOT_RECORDED;
    if (index != NOT_RECORDED) {
        RecordedArray *array = &recorder->recording->arrays[index];
        launch->arrays |= array_bit(index);
        if (!*array->parameter && recorder->parameter_name)
            text_copy(array->parameter, sizeof array->parameter,
                      recorder->parameter_name(recorder->context, launch->kernel, position));
        if (argument->element_kind == VALUE_OTHER) {
            array->struct_bytes = (int)argument->element_bytes;
            add_pointed_struct(recorder, launch, index);
        }
        if (array->element_bytes == 0 && argument->element_kind != VALUE_POINTER &&
            argument->element_kind != VALUE_OTHER) {
            array->element_bytes = (int)argument->element_bytes;
            array->is_unsigned = argument->element_kind == VALUE_UNSIGNED;
            array->is_real = argument->element_kind == VALUE_FLOAT;
        }
    } else if (argument->kind == VALUE_SIGNED || argument->kind == VALUE_UNSIGNED) {
        add_integer(launch, argument->value, argument->bytes);
    } else if (argument->kind == VALUE_FLOAT && launch->real_count < MAX_RECORDED_NUMBERS) {
        launch->reals[launch->real_count++] = argument->bytes == sizeof(float)
                                                  ? *(const float *)argument->value
                                                  : *(const double *)argument->value;
    } else if (argument->kind == VALUE_OTHER) {
        add_struct(recorder, launch, argument->value, argument->bytes);
    }
}

static uint64_t content_of(const Recorder *recorder, int array) {
    return hash_bytes(0, recorder->base[array], (size_t)recorder->recording->arrays[array].bytes);
}

static bool is_watched(const Recorder *recorder, ArraySet arrays, int array) {
    return arrays & array_bit(array) && !recorder->substitution &&
           !recorder->recording->arrays[array].is_changed && recorder->uses[array] < USES_WATCHED &&
           recorder->base[array];
}

static bool on_launching(void *context, const ObservedLaunch *observed) {
    Recorder *recorder = context;
    Recording *recording = recorder->recording;
    recording->latest_launch_time = now_seconds();
    recording->reads_input_first |= lseek(STDIN_FILENO, 0, SEEK_CUR) > 0;
    RecordedLaunch launch = {.blocks = pb_volume(observed->grid), .block = observed->block};
    text_copy(launch.kernel, sizeof launch.kernel, observed->kernel);
    for (int i = 0; i < observed->argument_count; i++)
        add_argument(recorder, &launch, &observed->arguments[i], i);
    launch.shape =
        hash_bytes(hash_bytes(hash_text(0, launch.kernel), launch.integers, sizeof launch.integers),
                   &observed->grid, sizeof observed->grid);
    uint64_t pointers = launch.shape;
    for (int i = 0; i < observed->argument_count; i++)
        if (observed->arguments[i].kind == VALUE_POINTER)
            pointers = hash_bytes(pointers, observed->arguments[i].value, observed->arguments[i].bytes);
    recorder->repeats = pointers == recorder->last_call ? recorder->repeats + 1 : 0;
    recorder->last_call = pointers;
    if (recorder->repeats >= MOST_REPEATS && recorder->may_skip_repeats)
        return false;
    for (int i = 0; i < recording->array_count; i++)
        if (is_watched(recorder, launch.arrays, i))
            recorder->content[i] = content_of(recorder, i);
    own_results_launching(recorder, &launch);
    begin_step(recorder, launch);
    return true;
}

static void on_launched(void *context, const ObservedLaunch *observed) {
    Recorder *recorder = context;
    Recording *recording = recorder->recording;
    RecordedLaunch *launch = &recording->launches[recording->launch_count - 1];
    launch->is_partly_run |= observed->blocks_run < launch->blocks;
    recorder->is_partly_run |= launch->is_partly_run;
    for (int i = 0; i < recording->array_count; i++) {
        if (is_watched(recorder, launch->arrays, i))
            recording->arrays[i].is_changed = recorder->content[i] != content_of(recorder, i);
        recorder->uses[i] += (launch->arrays & array_bit(i)) != 0;
    }
    end_step(recorder);
}

RuntimeObserver recorder_observer(Recorder *recorder) {
    return (RuntimeObserver){.context = recorder,
                             .allocated = on_allocated,
                             .freeing = on_freeing,
                             .uploaded = on_set,
                             .filled = on_set,
                             .downloaded = on_downloaded,
                             .copied = on_copied,
                             .launching = on_launching,
                             .launched = on_launched,
                             .waited = on_waited,
                             .freeing_on_host = on_freeing_on_host};
}
