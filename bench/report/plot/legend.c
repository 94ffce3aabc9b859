#include "bench/report/plot/legend.h"

#include "bench/base/memory.h"
#include "bench/report/ranking.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SHORTEST_NAME = 8 };
enum { MOST_SETTINGS = 4 }; /* the most settings shown of a tuned kernel, whose own plots show the rest */

/* Returns a variant's priority, where lower is more worth showing. It is INFINITY for a variant that is
 * untimed, already in the legend, or beyond MOST_SETTINGS. */
static double priority(const Legend *legend, const Shapes *shapes) {
    if (shapes->rank >= MOST_SETTINGS)
        return INFINITY;
    for (size_t i = 0; i < legend->count; i++)
        if (strcmp(legend->variants[i]->variant, shapes->cases[0]->variant) == 0)
            return INFINITY;
    return shapes->timed == 0 ? INFINITY : shapes->cases[0]->vendor ? 0 : shapes->cases[0]->time_us.median;
}

static void add_ladder(Legend *legend, const Ladder *ladder, size_t most) {
    double *priorities = xcalloc(ladder->count, sizeof *priorities);
    for (size_t i = 0; i < ladder->count; i++)
        priorities[i] = priority(legend, &ladder->variants[i]);
    sort_numbers(priorities, ladder->count);
    const size_t room = most - legend->count;
    const double cut = room == 0 ? -1 : room < ladder->count ? priorities[room - 1] : INFINITY;
    for (size_t i = 0; i < ladder->count; i++) {
        const double own = priority(legend, &ladder->variants[i]);
        if (isfinite(own) && own <= cut && legend->count < most)
            legend->variants[legend->count++] = ladder->variants[i].cases[0];
        else
            legend->partial |= isfinite(own);
    }
    free(priorities);
}

static bool mixes_cores(const Family *family, const Result *one) {
    for (size_t m = 0; m < family->count; m++) {
        const Ladder *ladder = family->members[m].ladder;
        for (const Shapes *shapes = ladder->variants; shapes < ladder->variants + ladder->count; shapes++)
            if (shapes->timed > 0 && strcmp(shapes->cases[0]->variant, one->variant) == 0 &&
                uses_tensor_cores(shapes->cases[0]) != uses_tensor_cores(one))
                return true;
    }
    return false;
}

Legend legend_make(const Family *family, size_t most) {
    Legend legend = {0};
    most = most < MOST_BARS ? most : MOST_BARS;
    add_ladder(&legend, family_headline(family).members[0].ladder, most);
    for (size_t i = 0; i < family->count; i++)
        add_ladder(&legend, family->members[i].ladder, most);
    for (size_t i = 0; i < legend.count; i++)
        legend.mixes_cores[i] = mixes_cores(family, legend.variants[i]);
    return legend;
}

Pen legend_pen(const Legend *legend, size_t index) {
    return (Pen){.colour = legend->variants[index]->vendor ? CHARCOAL : 1 + (int)(index % HUES),
                 .marker = 1 + (int)(index % MOST_CURVES)};
}

static bool is_separator(char letter) {
    return letter == '/' || letter == '_' || letter == '-' || letter == '.';
}

/* What is left of `name` without the whole words at either end that every long name of the legend has. */
static char *distinct_part(const Legend *legend, const char *name, size_t most) {
    const size_t length = strlen(name);
    size_t head = length, tail = length;
    for (size_t i = 0; i < legend->count; i++) {
        const char *other = legend->variants[i]->variant;
        const size_t other_length = strlen(other);
        if (text_width(other) <= most)
            continue;
        size_t same = 0;
        while (same < head && name[same] == other[same])
            same++;
        head = same;
        for (same = 0;
             same < tail && same < other_length && name[length - 1 - same] == other[other_length - 1 - same];)
            same++;
        tail = same;
    }
    while (head > 0 && !is_separator(name[head - 1]))
        head--;
    while (tail > 0 && !is_separator(name[length - tail]))
        tail--;
    if (head + tail >= length)
        return xstrdup(name);
    return text_format("%s%.*s%s", head ? "…" : "", (int)(length - head - tail), name + head,
                       tail ? "…" : "");
}

static bool is_distinctive(const Legend *legend, const Result *result, const cJSON *constant) {
    for (size_t i = 0; i < legend->count; i++)
        if (result_compare_kernels(legend->variants[i], result) == 0 &&
            !cJSON_Compare(constant,
                           cJSON_GetObjectItemCaseSensitive(legend->variants[i]->constants, constant->string),
                           true))
            return true;
    return false;
}

static bool is_only_tuned_kernel(const Legend *legend, const Result *result) {
    for (size_t i = 0; i < legend->count; i++)
        if (legend->variants[i]->constants && result_compare_kernels(legend->variants[i], result) != 0)
            return false;
    return true;
}

/* Names a setting by the constants that tell it from the legend's others, as "VEC=8 PAD=1", or, if that is
 * too long, by all its values, as "@8,2,1". The kernel's name goes in front if it fits; it is shortened only
 * if the legend has another tuned kernel, and is otherwise dropped. */
static char *setting_name(const Legend *legend, const Result *result, size_t most) {
    Text named = {0}, values = {0};
    for (const cJSON *constant = result->constants->child; constant; constant = constant->next) {
        text_add(&values, values.length > 0 ? "," : "@");
        text_add_constant(&values, result, constant->string);
        if (is_distinctive(legend, result, constant)) {
            text_add(&named, " %s=", constant->string);
            text_add_constant(&named, result, constant->string);
        }
    }
    const Text *chosen = named.length <= most + 1 ? &named : &values;
    const char *setting = chosen->data ? chosen->data : "";
    char *name = text_format("%.*s", result_kernel_length(result), result->variant);
    size_t room = chosen->length < most ? most - chosen->length : 0;
    if (text_width(name) > room && is_only_tuned_kernel(legend, result))
        room = 0;
    text_set(&name, "%s%s", room >= SHORTEST_NAME ? format_shortened(name, room).text : "",
             setting + (room < SHORTEST_NAME && *setting == ' '));
    text_free(&named), text_free(&values);
    return name;
}

static const char *cores_mark(const Legend *legend, const Result *result) {
    for (size_t i = 0; i < legend->count; i++)
        if (legend->mixes_cores[i] && strcmp(legend->variants[i]->variant, result->variant) == 0)
            return " (some tensor)";
    return uses_tensor_cores(result) && !strstr(result->variant, "tensor") ? " (tensor)" : "";
}

Label legend_name(const Legend *legend, const Result *result, size_t most) {
    const char *mark = cores_mark(legend, result);
    most -= strlen(mark);
    char *name = text_width(result->variant) <= most ? xstrdup(result->variant)
                 : result->constants                 ? setting_name(legend, result, most)
                                                     : distinct_part(legend, result->variant, most);
    const Label label = format_label("%s%s", format_shortened(name, most).text, mark);
    free(name);
    return label;
}
