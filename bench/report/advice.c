#include "bench/report/advice.h"

#include "bench/model/launch.h"
#include "bench/report/escape.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SENTENCES = 3, MOST_KERNEL_LINES = 12, CONTENDED_ATOMICS = 1024 };

/* A misaligned row takes five sectors for four, and a halo a few more. Neither is worth a warning. */
static const double WASTEFUL = 1.9;
/* Of 32 random bins, two or three usually share a bank or an address. */
static const double COLLIDING = 5;
static const double NOTICEABLE_SHARE = 0.05, FEW_LANES = 0.5;

static double excess(const LineCounts *line) {
    return line->ideal > 0 ? (double)line->transactions / (double)line->ideal : 1;
}

static double per_request(const LineCounts *line, int64_t amount) {
    return line->requests > 0 ? (double)amount / (double)line->requests : NAN;
}

/* How the lanes of the example lie: in runs of `run` lanes that are `stride` bytes apart. */
typedef struct Layout {
    int run;
    double stride;
    bool regular; /* every later run has that stride too */
} Layout;

static Layout layout_of(const LineCounts *line) {
    Layout layout = {.stride = NAN, .regular = line->example.count == WARP_SIZE};
    int steps = 0, breaks = 0;
    double last = -1;
    for (size_t lane = 0; lane < line->example.count; lane++) {
        const double at[] = {line->example.items[lane], last};
        last = at[0] < 0 ? last : at[0];
        if (at[0] < 0 || at[1] < 0)
            continue;
        layout.stride = steps++ == 0 ? at[0] - at[1] : layout.stride;
        breaks += at[0] - at[1] != layout.stride;
        layout.run = breaks == 0 ? steps + 1 : layout.run;
    }
    layout.regular = layout.regular && steps > 0 && breaks <= steps / layout.run;
    layout.stride = fabs(layout.stride);
    return layout;
}

/* In `in[3 * i]`, `in[3 * i + 1]` and `in[3 * i + 2]`, each load fetches the sectors that the next two use.
 */
static bool reads_interleaved_fields(const Counts *counts, const LineCounts *line, Layout layout) {
    const Demand *demands = counts->demands.items;
    double fetched = 0;
    for (size_t i = 0; i < counts->demands.count; i++)
        fetched += (double)demands[i].launches * demands[i].l2_load_sectors;
    return line->operation == GLOBAL_LOAD && layout.regular && layout.stride > (double)line->width &&
           layout.stride <= 4 * (double)line->width &&
           fetched < WASTEFUL * (double)counts->global_load_ideal_sectors;
}

bool line_is_wasteful(const Counts *counts, const LineCounts *line) {
    return excess(line) >= (operation_is_atomic(line->operation) ? COLLIDING : WASTEFUL) &&
           line->share >= NOTICEABLE_SHARE && !reads_interleaved_fields(counts, line, layout_of(line));
}

static const char *verb_of(const LineCounts *line) {
    return operation_is_atomic(line->operation)                                 ? "updates"
           : line->operation == GLOBAL_STORE || line->operation == SHARED_STORE ? "writes"
                                                                                : "reads";
}

static Label object_of(const LineCounts *line) {
    if (line->array)
        return format_label("`%.60s`", line->array);
    return format_label("%s memory", line->operation == CONSTANT_LOAD       ? "constant"
                                     : operation_is_shared(line->operation) ? "shared"
                                                                            : "global");
}

Label line_action(const LineCounts *line) {
    return format_label("%s %s", verb_of(line), object_of(line).text);
}

Label line_cost(const LineCounts *line) {
    const char *unit = operation_is_atomic(line->operation)   ? "turn"
                       : line->operation == CONSTANT_LOAD     ? "read"
                       : operation_is_shared(line->operation) ? "wavefront"
                                                              : "sector";
    const double each = per_request(line, line->transactions);
    const Label cost = format_label("%.3g %s%s a request", each, unit, fabs(each - 1) < 0.005 ? "" : "s");
    return excess(line) < 1.05
               ? cost
               : format_label("%s, where %.3g would do", cost.text, per_request(line, line->ideal));
}

/* The example is a full warp's request, so it shows a conflict whole where the data's edges lower the mean.
 */
static double conflict_degree(const LineCounts *line) {
    int depth[BANK_COUNT] = {0};
    double deepest = excess(line);
    for (size_t lane = 0; lane < line->example.count && line->width <= BANK_BYTES; lane++) {
        const double word = floor(line->example.items[lane] / BANK_BYTES);
        size_t first = 0;
        while (floor(line->example.items[first] / BANK_BYTES) != word)
            first++;
        if (word >= 0 && first == lane)
            deepest = fmax(deepest, ++depth[(int)fmod(word, BANK_COUNT)]);
    }
    return deepest;
}

static void advise_on_shared(Text *text, const LineCounts *line, Layout layout) {
    const bool is_column =
        layout.regular && layout.stride >= 8 * BANK_BYTES && line->text && strstr(line->text, "][");
    const double degree = conflict_degree(line);
    text_add(text, "%s %s%s", verb_of(line), is_column ? "a column of " : "", object_of(line).text);
    if (layout.regular && !is_column && layout.stride > (double)line->width)
        text_add(text, " with a stride of %.0f elements", layout.stride / (double)line->width);
    const long ways = lrint(degree);
    text_add(
        text, ", %s%s %ld-way bank conflict: %s", degree > 1.5 * excess(line) ? "at worst " : "",
        ways == 8 || ways == 11 || ways == 18 ? "an" : "a", ways,
        is_column && line->width <= BANK_BYTES ? "pad each row by one element"
        : is_column
            ? "pad each row, or store it transposed so that a warp's lanes take neighbouring elements"
            : "let neighbouring threads take neighbouring elements, or pad the array to make the stride odd");
}

static bool is_plain_global(const LineCounts *line) {
    return line->operation == GLOBAL_LOAD || line->operation == GLOBAL_STORE;
}

static bool goes_along_a_row(const LineCounts *line) {
    const Layout layout = layout_of(line);
    return is_plain_global(line) && layout.regular && layout.stride > 0 &&
           layout.stride <= 4 * (double)line->width;
}

static bool goes_down_a_column(const LineCounts *line) {
    const Layout layout = layout_of(line);
    return is_plain_global(line) && layout.regular && layout.stride >= 2 * SECTOR_BYTES &&
           !goes_along_a_row(line);
}

static const LineCounts *find_line(const Counts *counts, bool (*is_wanted)(const LineCounts *line)) {
    const LineCounts *lines = counts->lines.items;
    for (size_t i = 0; i < counts->lines.count; i++)
        if (is_wanted(&lines[i]))
            return &lines[i];
    return NULL;
}

bool accesses_cross(const Counts *counts) {
    return find_line(counts, goes_along_a_row) && find_line(counts, goes_down_a_column);
}

/* Names the access that lies across this one. The caller frees the words. */
static char *advise_on_crossing(const Counts *counts, const LineCounts *line) {
    const bool is_column = goes_down_a_column(line);
    const LineCounts *other = find_line(counts, is_column ? goes_along_a_row : goes_down_a_column);
    return text_format("line %lld %s %s, so no block shape suits both; %s", (long long)other->line,
                       line_action(other).text, is_column ? "along a row" : "down a column",
                       counts->shared_store_requests > 0
                           ? "fill and empty its shared tiles so that a warp goes along a row"
                           : "pass the data through a tile of shared memory");
}

static void advise_on_global(Text *text, const Counts *counts, const LineCounts *line, Layout layout) {
    const Label object = object_of(line), cost = line_cost(line);
    const double width = (double)line->width;
    char *corner = accesses_cross(counts) ? advise_on_crossing(counts, line) : NULL;
    if (!layout.regular)
        text_add(text,
                 "%s %s at scattered addresses, %s: let neighbouring threads take neighbouring elements",
                 verb_of(line), object.text, cost.text);
    else if (layout.stride <= width)
        text_add(text, "%s %s in runs of only %.0f bytes, %s: %s", verb_of(line), object.text,
                 layout.stride > 0 ? layout.run * width : width, cost.text,
                 corner ? corner : "make the block wider, so that a warp lies along a row");
    else if (layout.stride >= 2 * SECTOR_BYTES)
        text_add(text, "%s %s down a column (neighbouring lanes are %s bytes apart), %s: %s", verb_of(line),
                 object.text, format_number(layout.stride).text, cost.text,
                 corner
                     ? corner
                     : "let threadIdx.x run along a row, or pass the data through a tile of shared memory");
    else
        text_add(text,
                 "%s %s with a stride of %.3g elements, %s: let neighbouring threads take neighbouring "
                 "elements, or use one wider type such as float4",
                 verb_of(line), object.text, layout.stride / width, cost.text);
    free(corner);
}

static void advise_on_waste(Text *text, const Counts *counts, const LineCounts *line) {
    if (operation_is_atomic(line->operation))
        text_add(text, "%s atomically, and %.0f lanes of a warp wait for each other: %s",
                 line_action(line).text, excess(line),
                 line->operation == GLOBAL_ATOMIC
                     ? "combine a block's values in shared memory first, and update once a block"
                     : "combine equal values in a register first, or keep several copies");
    else if (line->operation == CONSTANT_LOAD)
        text_add(
            text,
            "%s at %.0f addresses a warp, which the constant cache serves one at a time: use shared memory",
            line_action(line).text, excess(line));
    else if (operation_is_shared(line->operation))
        advise_on_shared(text, line, layout_of(line));
    else
        advise_on_global(text, counts, line, layout_of(line));
}

void text_add_line_advice(Text *text, const Counts *counts, const LineCounts *line, bool with_file) {
    if (line->line <= 0)
        text_add(text, "a line that is not known ");
    else
        text_add(text, "line %lld%s%s ", (long long)line->line, with_file && line->file ? " of " : "",
                 with_file && line->file ? line->file : "");
    if (line_is_wasteful(counts, line)) {
        advise_on_waste(text, counts, line);
        return;
    }
    text_add(text, "%s, %s", line_action(line).text, line_cost(line).text);
    if (reads_interleaved_fields(counts, line, layout_of(line)))
        text_add(text, "; the fields of an element share their sectors, so little is lost");
    else if (line->active_lanes < FEW_LANES)
        text_add(text, ", with only %s of the lanes active: keep the working threads together in whole warps",
                 format_percent(line->active_lanes).text);
    else if (excess(line) < WASTEFUL && !operation_is_atomic(line->operation))
        text_add(text, ": it %s",
                 operation_is_shared(line->operation) ? "has no serious conflict" : "is coalesced");
}

void text_add_counts_summary(Text *text, const Counts *counts) {
    const double sectors = counts_sectors_per_request(counts),
                 conflicts = counts_bank_conflict_degree(counts);
    const double requests = (double)counts->global_load_requests + (double)counts->global_store_requests;
    if (sectors > 0)
        text_add(text, "%.3g sectors a request (ideal %.3g); ", sectors,
                 ((double)counts->global_load_ideal_sectors + (double)counts->global_store_ideal_sectors) /
                     requests);
    if (conflicts >= 1.05)
        text_add(text, "%s the ideal wavefronts in shared memory; ", format_ratio(conflicts).text);
    else if (conflicts > 0)
        text_add(text, "no bank conflicts; ");
    if (counts->atomics_on_one_address > 1)
        text_add(text, "%s atomics on one address; ", format_count(counts->atomics_on_one_address).text);
    text_add(text, "%s of lanes active", format_percent(counts->active_lanes).text);
    if (counts->flops_per_byte > 0)
        text_add(text, "; %.3g FLOPs a byte loaded", counts->flops_per_byte);
}

static void add_sentence(Words *sentences, const Counts *counts, const LineCounts *line, bool costliest) {
    const LineCounts *first = counts->lines.items;
    Text text = {0}, clean = {0};
    text_add_line_advice(&text, counts, line, !text_equal(line->file, first->file));
    text_add_one_line(&clean, text.data);
    clean.data[0] = (char)(costliest ? clean.data[0] : toupper((unsigned char)clean.data[0]));
    words_add(sentences, "%s%s.", costliest ? "The costliest access: " : "", clean.data);
    text_free(&text);
    text_free(&clean);
}

Words costly_lines(const Counts *counts) {
    const LineCounts *lines = counts->lines.items, *atomic = NULL;
    Words sentences = {0};
    for (size_t i = 0; i < counts->lines.count; i++) {
        if (line_is_wasteful(counts, &lines[i]) && sentences.count < MOST_SENTENCES)
            add_sentence(&sentences, counts, &lines[i], false);
        atomic = !atomic && lines[i].operation == GLOBAL_ATOMIC ? &lines[i] : atomic;
    }
    if (sentences.count == 0 && counts->lines.count > 0)
        add_sentence(&sentences, counts, lines, true);
    if (atomic && !line_is_wasteful(counts, atomic) && counts->atomics_on_one_address >= CONTENDED_ATOMICS)
        words_add(
            &sentences,
            "Line %lld makes %s atomics on one address, which take turns: combine more values before each.",
            (long long)atomic->line, format_count(counts->atomics_on_one_address).text);
    return sentences;
}

void text_add_costly_lines(Text *text, const Counts *counts, size_t indent) {
    if (!counts_known(counts))
        return;
    Text summary = {0};
    Words sentences = costly_lines(counts);
    text_add_counts_summary(&summary, counts);
    text_add(&summary, ".");
    for (size_t i = 0; i <= sentences.count; i++) {
        text_add(text, "%*s", (int)indent, "");
        text_add_wrapped(text, i == 0 ? summary.data : sentences.items[i - 1], indent, indent + 2,
                         TERMINAL_WIDTH);
    }
    words_free(&sentences);
    text_free(&summary);
}

static bool is_counted_later(const Outline *outline, const Shapes *shapes) {
    const Result *own = shapes->cases[0];
    for (const Shapes *later = shapes + 1; later < outline->variants + outline->variant_count; later++)
        if (counts_known(&later->cases[0]->counts) && text_equal(later->cases[0]->variant, own->variant) &&
            text_equal(later->cases[0]->workload, own->workload))
            return true;
    return false;
}

void text_add_costly_kernels(Text *text, const Outline *outline) {
    size_t shown = 0;
    for (size_t v = 0; v < outline->variant_count && shown < MOST_KERNEL_LINES; v++) {
        const Result *best = outline->variants[v].cases[0];
        const Counts *counts = &best->counts;
        const LineCounts *line = counts->lines.items;
        for (size_t i = 0; i < counts->lines.count && i < MOST_SENTENCES; i++, line++) {
            if (!line_is_wasteful(counts, line) || is_counted_later(outline, &outline->variants[v]))
                continue;
            Text words = {0}, clean = {0};
            text_add(&words, "%s/%s, block %s: ", best->workload, best->variant,
                     format_dim3(best->block).text);
            text_add_line_advice(&words, counts, line, true);
            text_add_one_line(&clean, words.data);
            text_add(text, "%s  ", shown++ == 0 ? "\nCostly lines\n" : "");
            text_add_wrapped(text, clean.data, 2, 6, TERMINAL_WIDTH);
            text_free(&words);
            text_free(&clean);
        }
    }
}
