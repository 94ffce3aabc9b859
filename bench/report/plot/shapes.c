/* The heat map of one variant's block shapes: block.x across, and block.y and z up. */
#include "bench/report/plot/kinds.h"

#include "bench/base/memory.h"

#include <math.h>
#include <stdlib.h>

enum { FEWEST_SHAPES = 3, MOST_COLUMN_TICKS = 16, MOST_ROW_TICKS = 20, MOST_LABELLED_COLUMNS = 9 };

/* Orders rows by z and then y. A block's side is far smaller. */
static const double PLANE = 1 << 20;

static double column_key(const Result *result) {
    return (double)result->block.x;
}

static double row_key(const Result *result) {
    return ((double)result->block.z - 1) * PLANE + (double)result->block.y;
}

/* The distinct keys, in order; `items` is the caller's to free. */
static Numbers distinct_keys(const Shapes *shapes, double (*key)(const Result *)) {
    Numbers keys = {xcalloc(shapes->count, sizeof(double)), 0};
    for (size_t i = 0; i < shapes->count; i++)
        keys.items[i] = key(shapes->cases[i]);
    sort_numbers(keys.items, shapes->count);
    for (size_t i = 0; i < shapes->count; i++)
        if (i == 0 || keys.items[i] != keys.items[keys.count - 1])
            keys.items[keys.count++] = keys.items[i];
    return keys;
}

static int compare_numbers(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double place_of(const Numbers *keys, double key) {
    const double *found = bsearch(&key, keys->items, keys->count, sizeof key, compare_numbers);
    return found ? (double)(found - keys->items) : NAN;
}

static void label_axis(Axis *axis, const Numbers *keys, size_t most_ticks) {
    axis->min = -0.5, axis->max = (double)keys->count - 0.5;
    for (size_t i = 0; i < keys->count; i += (keys->count + most_ticks - 1) / most_ticks) {
        const double side = fmod(keys->items[i], PLANE), depth = floor(keys->items[i] / PLANE) + 1;
        axis_add_tick(
            axis, (double)i,
            (depth > 1 ? format_label("%.0f, z=%.0f", side, depth) : format_label("%.0f", side)).text);
    }
}

static void add_cells(Drawing *drawing, const Shapes *shapes, const Numbers *columns, const Numbers *rows) {
    const bool labelled = columns->count <= MOST_LABELLED_COLUMNS && rows->count <= MOST_ROW_TICKS;
    drawing_start_series(drawing, "", (Pen){.colour = ORANGE});
    for (size_t i = 0; i < shapes->count; i++) {
        const Result *result = shapes->cases[i];
        const double speed =
            i < shapes->timed ? shapes->cases[0]->time_us.median / result->time_us.median : -0.01;
        const Label label = i < shapes->timed ? format_time(result->time_us.median)
                                              : format_label("%.7s", status_names[result->status]);
        drawing_add_point(drawing,
                          (Point){place_of(columns, column_key(result)), place_of(rows, row_key(result)),
                                  100 * speed, result->best, .label = labelled ? label.text : ""});
    }
}

Drawing draw_shapes(const Report *report, const Member *member, const Shapes *shapes) {
    Drawing drawing = {.script = "heatmap", .x.title = {"block.x"}, .y.title = {"block.y"}};
    if (shapes->timed < FEWEST_SHAPES)
        return drawing;
    const Numbers columns = distinct_keys(shapes, column_key), rows = distinct_keys(shapes, row_key);
    label_axis(&drawing.x, &columns, MOST_COLUMN_TICKS);
    label_axis(&drawing.y, &rows, MOST_ROW_TICKS);
    add_cells(&drawing, shapes, &columns, &rows);
    free(columns.items), free(rows.items);
    drawing_title_problem(&drawing, report, &(Family){member, 1},
                          format_label("%s by block shape", cast_name(shapes->cases[0], 24).text).text);
    text_add(&drawing.subtitle, "; outlined: %s", shapes->tied > 1 ? "tied for best" : "the best");
    return drawing;
}
