#include "bench/report/plot/drawing.h"

#include "bench/report/escape.h"

#include <math.h>
#include <string.h>

enum { LONGEST_TITLE = 68, LONGEST_SUBTITLE = 92, LONGEST_KEY = 22 };

/* The bytes that the first `count` characters take. */
static int prefix_bytes(const char *text, size_t count) {
    int bytes = 0;
    for (; text[bytes] && (count > 0 || ((unsigned char)text[bytes] & 0xC0) == 0x80); bytes++)
        count -= ((unsigned char)text[bytes] & 0xC0) != 0x80;
    return bytes;
}

static void add_shortened(Text *text, const char *words, size_t most) {
    Text clean = {0};
    text_add_one_line(&clean, words);
    const size_t width = text_width(clean.data), head = most / 2;
    if (width <= most)
        text_add(text, "%s", clean.data);
    else
        text_add(text, "%.*s…%s", prefix_bytes(clean.data, head), clean.data,
                 clean.data + prefix_bytes(clean.data, width - (most - head - 1)));
    text_free(&clean);
}

Label format_shortened(const char *words, size_t most) {
    Text text = {0};
    add_shortened(&text, words, most);
    const Label label = format_label("%s", text.data);
    text_free(&text);
    return label;
}

/* gnuplot has no escape for a quote in data, reads backslashes, and copies "&#" to an SVG as it is. Each of
 * those becomes a character that looks the same. */
static void add_string(Text *text, const char *words, size_t most) {
    Text clean = {0};
    add_shortened(&clean, words, most);
    text_add(text, "\t\"");
    for (const char *c = clean.data; *c; c++) {
        const char *twin = *c == '"' ? "”" : *c == '\\' ? "∖" : *c == '&' && c[1] == '#' ? "＆" : NULL;
        text_add_bytes(text, twin ? twin : c, twin ? strlen(twin) : 1);
    }
    text_add(text, "\"");
    text_free(&clean);
}

void axis_add_tick(Axis *axis, double position, const char *label) {
    text_add(&axis->ticks, "%.6g", position);
    add_string(&axis->ticks, label, LONGEST_KEY);
    text_add(&axis->ticks, "\n");
    axis->tick_count++;
}

static void add_number_tick(Axis *axis, double value) {
    const bool whole = value >= 1000 && value < 1e9;
    axis_add_tick(axis, value, whole ? format_count(llround(value)).text : format_label("%g", value).text);
}

void axis_fit_linear(Axis *axis, double low, double high) {
    if (!(high > low && isfinite(high - low)))
        low = 0, high = 1;
    const double rough = (high - low) / 6, decade = pow(10, floor(log10(rough)));
    const double step = decade * (rough > 5 * decade ? 10 : rough > 2 * decade ? 5 : rough > decade ? 2 : 1);
    axis->min = low, axis->max = high;
    for (int i = 0; i <= 7 && (ceil(low / step) + i) * step <= high; i++)
        add_number_tick(axis, (ceil(low / step) + i) * step + 0.0);
}

void axis_fit_logarithmic(Axis *axis, double low, double high) {
    static const double steps[] = {1, 2, 5};
    axis->logarithmic = true;
    axis->min = fmin(fmax(low, 1e-30), 1e29) / 1.8, axis->max = fmin(fmax(high, axis->min * 1.8), 1e30) * 1.8;
    const double decades = log10(axis->max / axis->min);
    for (int power = (int)floor(log10(axis->min)); power <= log10(axis->max); power += 1 + (int)decades / 8)
        for (int i = 0; i < (decades < 2.2 ? PB_COUNT(steps) : 1); i++) {
            const double value = steps[i] * pow(10, power);
            if (value >= axis->min && value <= axis->max)
                add_number_tick(axis, value);
        }
}

void drawing_start_series(Drawing *drawing, const char *name, Pen pen) {
    text_free(&drawing->pending);
    text_add(&drawing->pending, "%d\t%d\t%d", pen.colour, pen.dash, pen.marker);
    add_string(&drawing->pending, name, LONGEST_KEY);
}

void drawing_add_point(Drawing *drawing, Point point) {
    if (!isfinite(point.x) || !isfinite(point.y))
        return;
    if (drawing->pending.length > 0) {
        text_add(&drawing->series, "%s\n", drawing->pending.data);
        text_add(&drawing->points, "\n\n# points %zu: x, y, low, high, label, note\n",
                 ++drawing->series_count);
        text_free(&drawing->pending);
    }
    text_add(&drawing->points, "%.6g\t%.6g\t%.6g\t%.6g", point.x, point.y,
             isfinite(point.low) ? point.low : 0, isfinite(point.high) ? point.high : 0);
    add_string(&drawing->points, point.label, LONGEST_TITLE);
    add_string(&drawing->points, point.note, LONGEST_TITLE);
    text_add(&drawing->points, "\n");
}

static void add_axis(Text *text, const Axis *axis) {
    text_add(text, "%.6g\t%.6g\t%d\t%d\t%zu", axis->min, axis->max, axis->logarithmic, axis->slanted,
             axis->tick_count);
    add_string(text, axis->title.text, LONGEST_SUBTITLE);
    text_add(text, "\n");
}

char *drawing_finish(Drawing *drawing) {
    Text text = {0};
    text_add(&text, "# about: format version, series, title, subtitle\n1\t%zu", drawing->series_count);
    add_string(&text, drawing->title.data, LONGEST_TITLE);
    add_string(&text, drawing->subtitle.data, LONGEST_SUBTITLE);
    text_add(&text, "\n\n\n# axes, x and then y: min, max, logarithmic, slanted, ticks, title\n");
    add_axis(&text, &drawing->x);
    add_axis(&text, &drawing->y);
    Text *const parts[] = {&drawing->x.ticks, &drawing->y.ticks,  &drawing->series, &drawing->points,
                           &drawing->title,   &drawing->subtitle, &drawing->pending};
    for (int i = 0; i < PB_COUNT(parts); i++)
        text_add_bytes(parts[i], "", 0);
    text_add(&text, "\n\n# ticks, of x and then y: position, label\n%s%s", parts[0]->data, parts[1]->data);
    text_add(&text, "\n\n# series: colour, dash, marker, name\n%s%s", parts[2]->data, parts[3]->data);
    for (int i = 0; i < PB_COUNT(parts); i++)
        text_free(parts[i]);
    return text_take(&text);
}
