/* The grid drawn over the first plane of the data. */
#include "bench/explain/explain.h"

#include "bench/report/escape.h"

#include <inttypes.h>
#include <math.h>

enum { SKETCH_COLUMNS = 24, SKETCH_ROWS = 8, MOST_LINES = 200 };

/* Columns and rows; 1-D data has a single row. */
static void get_plane(const Lesson *lesson, Direction *plane) {
    if (lesson_directions(lesson, plane) < 2)
        plane[1] = (Direction){.size = 1, .tile = 1, .blocks = 1, .axis = PB_NO_AXIS};
}

static int64_t chosen_block(const Lesson *lesson, const Direction *direction) {
    return direction->axis == PB_NO_AXIS ? 0 : dim3_part(lesson->block_index, direction->axis);
}

/* The block to draw after `block`: all of a short grid; of a long one the first few and the last two. */
static int64_t next_shown(int64_t block, int64_t blocks, int64_t room) {
    return blocks > room && block == room - 4 ? blocks - 2 : block + 1;
}

static int64_t inside(const Direction *direction, int64_t block) {
    const int64_t left = direction->size - block * direction->tile;
    return left < direction->tile ? left : direction->tile;
}

void explain_sketch(Text *text, const Lesson *lesson) {
    Direction plane[3];
    get_plane(lesson, plane);
    text_add(
        text,
        "\nThe grid over the data: ## a full block, #. one that hangs over the edge, [] the block below\n");
    for (int64_t y = 0, last_y = -1; y < plane[1].blocks;
         last_y = y, y = next_shown(y, plane[1].blocks, SKETCH_ROWS)) {
        text_add(text, "%s ", y > last_y + 1 ? "  ...\n" : "");
        for (int64_t x = 0, last_x = -1; x < plane[0].blocks;
             last_x = x, x = next_shown(x, plane[0].blocks, SKETCH_COLUMNS)) {
            const bool full = inside(&plane[0], x) == plane[0].tile && inside(&plane[1], y) == plane[1].tile;
            const bool chosen = x == chosen_block(lesson, &plane[0]) && y == chosen_block(lesson, &plane[1]);
            text_add(text, "%s %s", x > last_x + 1 ? " ..." : "", chosen ? "[]" : full ? "##" : "#.");
        }
        text_add(text, "\n");
    }
}

typedef struct Frame {
    double left, top, scale[2], side[2];
} Frame;

static void add_box(Text *text, const Frame *frame, double x, double y, double width, double height,
                    const char *style) {
    text_add(text, "<rect x=\"%.2f\" y=\"%.2f\" width=\"%.2f\" height=\"%.2f\" %s/>\n",
             frame->left + x * frame->scale[0], frame->top + y * frame->scale[1],
             fmax(3, width * frame->scale[0]), fmax(3, height * frame->scale[1]), style);
}

/* Lines every `step` elements, unless they would run together. */
static void add_lines(Text *text, const Frame *frame, int direction, int64_t covered, int64_t step,
                      const char *style) {
    if (covered / step > MOST_LINES)
        return;
    text_add(text, "<path %s d=\"", style);
    for (int64_t at = 0; at <= covered; at += step) {
        const double offset = (double)at * frame->scale[direction];
        text_add(text, "M%.2f %.2f%c%.2f", frame->left + (direction ? 0 : offset),
                 frame->top + (direction ? offset : 0), direction ? 'h' : 'v', frame->side[1 - direction]);
    }
    text_add(text, "\"/>\n");
}

static void add_caption(Text *text, const Direction *direction, double x, double y, bool upright) {
    text_add(text, "<text text-anchor=\"middle\" transform=\"translate(%.0f %.0f) rotate(%d)\">", x, y,
             upright ? -90 : 0);
    text_add_xml(text, direction->size_name);
    text_add(text, " %" PRId64 ": %" PRId64 " × %" PRId64 " covers %" PRId64 "</text>\n", direction->size,
             direction->blocks, direction->tile, direction->blocks * direction->tile);
}

static void add_legend(Text *text, double top) {
    static const char *const entries[][2] = {{"#9ecae9", "data"},
                                             {"#f5c26b", "idle threads"},
                                             {"none", "the block followed"},
                                             {"#b2182b", "the thread followed"}};
    static const int lefts[] = {50, 130, 270, 450};
    for (int i = 0; i < PB_COUNT(entries); i++)
        text_add(
            text,
            "<rect x=\"%d\" y=\"%.0f\" width=\"14\" height=\"14\" fill=\"%s\" stroke=\"%s\" stroke-width=\"2\"/>"
            "<text x=\"%d\" y=\"%.0f\">%s</text>\n",
            lefts[i], top, entries[i][0], i == 2 ? "#b2182b" : "none", lefts[i] + 20, top + 12,
            entries[i][1]);
}

void explain_picture(Text *text, const Lesson *lesson) {
    Direction plane[3];
    get_plane(lesson, plane);
    const int64_t covered[] = {plane[0].blocks * plane[0].tile, plane[1].blocks * plane[1].tile};
    const double scale = fmin(640.0 / (double)covered[0], 560.0 / (double)covered[1]);
    Frame frame = {.left = 50, .top = 40};
    for (int d = 0; d < 2; d++) {
        frame.side[d] = fmax(40, scale * (double)covered[d]);
        frame.scale[d] = frame.side[d] / (double)covered[d];
    }
    const double room =
        plane[1].axis == PB_NO_AXIS ? frame.side[1] : fmax(frame.side[1], 240); /* for the caption */
    text_add(
        text,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"720\" height=\"%.0f\" font-family=\"sans-serif\" "
        "font-size=\"14\">\n<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n",
        room + 90);
    add_box(text, &frame, 0, 0, (double)covered[0], (double)covered[1], "fill=\"#f5c26b\"");
    add_box(text, &frame, 0, 0, (double)plane[0].size, (double)plane[1].size, "fill=\"#9ecae9\"");
    double at[2] = {0};
    for (int d = 0; d < 2; d++) {
        add_lines(text, &frame, d, covered[d], 1, "stroke=\"white\" stroke-width=\"0.5\"");
        at[d] = plane[d].axis == PB_NO_AXIS ? 0 : (double)lesson_index(lesson, &plane[d]);
    }
    for (int d = 0; d < 2; d++)
        add_lines(text, &frame, d, covered[d], plane[d].tile, "stroke=\"#1f2d3d\"");
    add_box(text, &frame, (double)(chosen_block(lesson, &plane[0]) * plane[0].tile),
            (double)(chosen_block(lesson, &plane[1]) * plane[1].tile), (double)plane[0].tile,
            (double)plane[1].tile, "fill=\"none\" stroke=\"#b2182b\" stroke-width=\"2.5\"");
    add_box(text, &frame, at[0], at[1], 1, 1, "fill=\"#b2182b\"");
    add_caption(text, &plane[0], frame.left + fmax(frame.side[0], 240) / 2, 26, false);
    if (plane[1].axis != PB_NO_AXIS)
        add_caption(text, &plane[1], 34, frame.top + room / 2, true);
    add_legend(text, frame.top + room + 18);
    text_add(text, "</svg>\n");
}
