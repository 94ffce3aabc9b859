#include "bench/source/host/transfers.h"

#include "bench/source/host/calls.h"

#include <inttypes.h>

bool unit_reads_files(const Unit *unit) {
    const Span all = tokens_span(unit->tokens);
    for (const Token *token = all.begin; token < all.end; token++)
        if (is_any(token, "freopen open ifstream fstream fread stbi_load wbImport") ||
            (is(token, "fopen") && !span_find((Span){token, skip_group(token + 1)}, "\"w\" \"wb\" \"a\"")))
            return true;
    return false;
}

static bool add_diagnosis(Result *result, FindingKind kind, const char *hint) {
    text_set(&result->diagnosis.pattern, "%s", finding_kind_name(kind));
    text_set(&result->diagnosis.hint, "%s", hint);
    return true;
}

/* `cudaMemcpy(h_c, d_c, n, ...)` lacks `* sizeof(float)`, and `n * sizeof(int)` is too little for doubles. */
bool transfers_download_too_little(const RecordedArray *array, int64_t bytes, int line, Result *result) {
    const int64_t elements = array->bytes / element_bytes_of(array);
    const bool lacks_sizeof = array->element_bytes > 1 && bytes == elements,
               has_other_sizeof =
                   array->element_bytes == sizeof(double) && bytes == elements * (int64_t)sizeof(int);
    if (!(lacks_sizeof || has_other_sizeof) || bytes == array->element_bytes)
        return false;
    result_set_status(result, STATUS_WRONG,
                      "line %d copies back only %" PRId64 " of the %" PRId64 " bytes of %s", line, bytes,
                      array->bytes, array->name);
    return add_diagnosis(
        result, FINDING_COPY,
        "The length of a copy is in bytes: multiply the number of elements by their sizeof.");
}

/* `h_a = malloc(bytes); cudaMemcpy(d_a, h_a, bytes, ...)` uploads an input that was never given values. */
static bool uploads_unset_memory(const RecordedArray *input, Result *result) {
    if (input->first_unset_byte < 0)
        return false;
    result_set_status(result, STATUS_WRONG,
                      "line %d uploads host memory that the program never set, from byte %" PRId64
                      " of the copy to %s",
                      input->upload_line, input->first_unset_byte, *input->name ? input->name : "an input");
    return add_diagnosis(
        result, FINDING_UNSET,
        "Memory from malloc or new, and a local array, start as rubbish. Give every element a value, or use calloc.");
}

/* Returns the host's counterpart of a device array, such as `h_b` for `d_b`, if the function that uploads the
 * array has one and the upload does not use it. */
static const Token *unused_counterpart(const Unit *unit, const RecordedArray *input) {
    const Token *counterpart = NULL;
    for (const Declaration *it = unit->declarations.items;
         it < unit->declarations.items + unit->declarations.count; it++) {
        if (!is_host_function(it) || it->body.begin->line > input->upload_line ||
            it->body.end[-1].line < input->upload_line)
            continue;
        for (const Token *token = it->body.begin; token < it->body.end; token++) {
            if (token->kind != TOKEN_WORD || is(token, input->name) ||
                !names_are_counterparts(token->text, input->name))
                continue;
            if (token->line == input->upload_line)
                return NULL;
            counterpart = token;
        }
    }
    return counterpart;
}

/* `cudaMemcpy(d_b, h_a, ...)` repeats the line above it. A program that has no `h_b` may well mean that. */
static bool uploads_one_array_twice(const Unit *unit, const RecordedArray *first, const RecordedArray *input,
                                    Result *result) {
    const Token *meant =
        first->upload_source == input->upload_source && first->upload_line != input->upload_line
            ? unused_counterpart(unit, input)
            : NULL;
    if (!meant)
        return false;
    result_set_status(result, STATUS_WRONG,
                      "line %d uploads to %s the host array that line %d uploads to %s, and not %s",
                      input->upload_line, input->name, first->upload_line, first->name, meant->text);
    return add_diagnosis(result, FINDING_COPY, "Give each input its own host array.");
}

bool transfers_find_mistake(const Unit *unit, const Recording *recording, const Computation *computation,
                            const Match *match, bool is_padded, Result *result) {
    for (int b = 0; b < PB_MAX_BUFFERS; b++) {
        const RecordedArray *input = match->array[b] == NONE ? NULL : &recording->arrays[match->array[b]];
        if (!input || input->upload_line == 0 || computation->prepared & array_bit(match->array[b]))
            continue;
        if (!is_padded && !unit_reads_files(unit) && !recording->reads_input_first &&
            uploads_unset_memory(input, result))
            return true;
        for (int other = 0; other < PB_MAX_BUFFERS; other++)
            if (match->array[other] != NONE &&
                uploads_one_array_twice(unit, &recording->arrays[match->array[other]], input, result))
                return true;
    }
    /* A launch of half as many blocks as the one before has half as many sums to copy back. */
    return !match->host_adds &&
           transfers_download_too_little(&recording->arrays[computation->output],
                                         computation->downloaded_bytes, computation->line, result);
}
