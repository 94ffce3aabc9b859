/* Trends as a table and as plots. */
#include "bench/base/hash.h"
#include "bench/base/memory.h"
#include "bench/report/escape.h"
#include "bench/report/plot/drawing.h"
#include "bench/report/sheet.h"
#include "bench/track/forms.h"
#include "bench/track/trend.h"

#include <string.h>

enum { FULL_HASH = 40, SHORT_HASH = 8, LONGEST_NAME = 18, MOST_TICKS = 16, MOST_LABELLED_STEPS = 6 };

/* "3f2a9c1e", with "+" for uncommitted changes; or the time of a run that has no commit. */
static Label format_revision(const Revision *revision) {
    const HistoryRun *run = revision->run;
    if (!run->commit)
        return format_label("%.16s", run->started ? run->started : run->run);
    const char *mark = run->dirty ? "+" : "";
    return strspn(run->commit, "0123456789abcdef") >= FULL_HASH
               ? format_label("%.*s%s", SHORT_HASH, run->commit, mark)
               : format_label("%s%s", format_shortened(run->commit, LONGEST_NAME).text, mark);
}

static Label format_step(const Level *level) {
    return format_change(level->us / level[-1].us - 1);
}

static void add_rows(Sheet *sheet, const Trend *trend) {
    sheet_add(sheet, trend->id);
    sheet_add(sheet, format_count((int64_t)trend->count).text);
    sheet_add(sheet, format_time(trend->revisions[0].time.us).text);
    sheet_add(sheet, format_time(trend->revisions[trend->count - 1].time.us).text);
    if (trend->level_count == 1)
        sheet_add_all(sheet, (const char *[]){"", "", NULL});
    for (size_t i = 1; i < trend->level_count; i++) {
        const Level *level = &trend->levels[i];
        const Revision *at = &trend->revisions[level->first];
        if (i > 1)
            sheet_add_all(sheet, (const char *[]){"", "", "", "", NULL});
        sheet_add(sheet, format_step(level).text);
        sheet_add(sheet,
                  format_label("%s, after %s%s", format_revision(at).text, format_revision(at - 1).text,
                               level->first + 1 == trend->count ? "; not yet confirmed" : "")
                      .text);
    }
}

static void add_device(Text *text, const Trend *trends, size_t count) {
    Sheet sheet = {.alignment = "lrrrrl"};
    sheet_add_all(&sheet, (const char *[]){"case", "commits", "first", "latest", "step", "at", NULL});
    size_t stepped = 0;
    for (size_t i = 0; i < count; i++) {
        add_rows(&sheet, &trends[i]);
        stepped += trends[i].level_count > 1;
    }
    text_add_one_line(text, trends->device);
    text_add(text, ": %zu of %s stepped\n", stepped, format_count_of(count, "case").text);
    text_add_sheet(text, &sheet);
    sheet_free(&sheet);
}

void text_add_trends(Text *text, const Trends *trends) {
    for (size_t first = 0, end = 0; first < trends->count; first = end) {
        while (end < trends->count && text_equal(trends->items[end].device, trends->items[first].device))
            end++;
        text_add(text, "%s", first > 0 ? "\n" : "");
        add_device(text, trends->items + first, end - first);
    }
}

static double bar_of(Estimate time) {
    return isfinite(time.error_us) ? 2 * time.error_us : 0;
}

/* The time axis spans at least a tenth of the time, so that noise does not look like an event. */
static void fit_axes(Drawing *drawing, const Trend *trend) {
    double low = INFINITY, high = 0;
    for (size_t i = 0; i < trend->count; i++) {
        const Estimate time = trend->revisions[i].time;
        low = fmin(low, time.us - bar_of(time));
        high = fmax(high, time.us + bar_of(time));
    }
    const double margin = fmax(0.2 * (high - low), 0.05 * high);
    axis_fit_linear(&drawing->y, fmax(0, low - margin), high + margin);
    drawing->y.title = format_label("median time (µs)");
    drawing->x = (Axis){
        .title = format_label("commit"), .min = -0.5, .max = (double)trend->count - 0.5, .slanted = true};
    const size_t stride = 1 + trend->count / MOST_TICKS;
    for (size_t i = (trend->count - 1) % stride; i < trend->count; i += stride)
        axis_add_tick(&drawing->x, (double)i, format_revision(&trend->revisions[i]).text);
}

static void draw_steps(Drawing *drawing, const Trend *trend, bool slower) {
    drawing_start_series(drawing, "", (Pen){.colour = slower ? VERMILION : GREEN});
    for (size_t i = 1; i < trend->level_count; i++) {
        const Level *level = &trend->levels[i];
        const Label label = format_label("%s at %s", format_step(level).text,
                                         format_revision(&trend->revisions[level->first]).text);
        const bool labelled = trend->level_count - i <= MOST_LABELLED_STEPS;
        if ((level->us > level[-1].us) == slower)
            drawing_add_point(drawing, (Point){.x = (double)level->first - 0.5,
                                               .y = level->us,
                                               .low = level[-1].us,
                                               .high = (double)((i - 1) % 3),
                                               .label = labelled ? label.text : ""});
    }
}

static char *draw_trend(const Trend *trend) {
    Drawing drawing = {.script = "trend"};
    text_add(&drawing.title, "%s", trend->id);
    text_add(&drawing.subtitle, "%s; bars are two standard errors", trend->device);
    fit_axes(&drawing, trend);
    drawing_start_series(&drawing, "", (Pen){.colour = BLUE, .marker = 1});
    for (size_t i = 0; i < trend->count; i++) {
        const Estimate time = trend->revisions[i].time;
        const double bar = bar_of(time);
        drawing_add_point(&drawing, (Point){(double)i, time.us, time.us - bar, time.us + bar, NULL, NULL});
    }
    drawing_start_series(&drawing, "", (Pen){.colour = SILVER, .dash = 1});
    for (const Level *level = trend->levels; level < trend->levels + trend->level_count; level++)
        drawing_add_point(
            &drawing,
            (Point){.x = (double)level->first - 0.5, .y = level->us, .high = (double)level->end - 0.5});
    draw_steps(&drawing, trend, true);
    draw_steps(&drawing, trend, false);
    return drawing_finish(&drawing);
}

/* The hash keeps apart the devices, and ids that are spelt alike in a file's name. */
static void add_figure(Figures *figures, const Trend *trend) {
    const uint64_t hash = hash_text(hash_text(0, trend->device), trend->id);
    *APPEND(figures->items, figures->count) = (Figure){
        .script = "trend",
        .name = text_format("%s-%06x", format_file_name(trend->id).text, (unsigned)(hash & 0xFFFFFF)),
        .data = draw_trend(trend)};
}

Figures trend_figures(const Trends *trends, size_t most) {
    Figures figures = {0};
    for (int stepped = 1; stepped >= 0; stepped--)
        for (size_t i = 0; i < trends->count && figures.count < most; i++)
            if ((trends->items[i].level_count > 1) == stepped)
                add_figure(&figures, &trends->items[i]);
    return figures;
}
