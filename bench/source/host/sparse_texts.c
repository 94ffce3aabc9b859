#include "bench/source/host/sparse_texts.h"

#include "bench/base/text.h"
#include "kernels/random.h"

enum { LINKS_A_ROW = 2, ROWS_APART = 2, NO_ROW = -1 };

/* `a` is the later of the two. */
static void link_rows(SparseSample *sample, bool *is_set, int a, int b) {
    if (is_set[a * sample->rows + b])
        return;
    sample->entries += 2;
    sample->spread += 2 * (int64_t)(a - b);
    is_set[a * sample->rows + b] = is_set[b * sample->rows + a] = true;
}

/* Each row is linked to earlier ones, but never to the first half of them. The last two are linked only to
 * each other. */
SparseSample sparse_sample(Arena *arena, int rows) {
    bool *is_set = arena_alloc(arena, (size_t)rows * (size_t)rows);
    SparseSample sample = {rows, .is_set = is_set};
    const int joined = rows > 2 * ROWS_APART ? rows - ROWS_APART : rows;
    for (int row = 1; row < joined; row++)
        for (int link = 0; link < LINKS_A_ROW; link++)
            link_rows(&sample, is_set, row, (int)(row * (1 + pb_random_unit((uint64_t)link, row)) / 2));
    if (joined < rows)
        link_rows(&sample, is_set, rows - 1, rows - 2);
    return sample;
}

typedef struct Writer {
    const SparseSample *sample;
    int base;
    int row, column, offset, degree;
    Text *text;
} Writer;

static bool is_entry(const Writer *writer) {
    return writer->sample->is_set[writer->row * writer->sample->rows + writer->column];
}

static int number_for(const Writer *writer, char letter) {
    switch (letter) {
    case 'n':
        return writer->sample->rows;
    case 'm':
        return writer->sample->entries;
    case 'u':
        return writer->base + writer->row;
    case 'v':
        return writer->base + writer->column;
    case 'w':
        return is_entry(writer);
    case 'x':
        return is_entry(writer) ? 2 * writer->sample->rows : 0;
    case 'o':
        return writer->offset;
    case 'd':
        return writer->degree;
    default:
        return writer->base;
    }
}

static void write_pattern(Writer writer, const char *pattern);

/* `loop` begins with its letter. */
static void write_loop(Writer writer, const char *loop) {
    const int rows = writer.sample->rows;
    if (writer.row != NO_ROW) {
        for (writer.column = 0; writer.column < rows; writer.column++)
            if (*loop == 'c' || is_entry(&writer))
                write_pattern(writer, loop + 1);
        return;
    }
    for (writer.row = 0; writer.row < rows; writer.row++) {
        writer.offset += writer.degree;
        for (writer.column = writer.degree = 0; writer.column < rows; writer.column++)
            writer.degree += is_entry(&writer);
        if (*loop == 'r')
            write_pattern(writer, loop + 1);
        else
            write_loop(writer, loop);
    }
}

/* Writes up to the end of the pattern, or of the loop that it is the body of. */
static void write_pattern(Writer writer, const char *pattern) {
    for (int depth = 0; *pattern && depth >= 0; pattern++) {
        if (depth == 0 && *pattern == '<')
            write_loop(writer, pattern + 1);
        else if (depth == 0 && *pattern == '$')
            text_add(writer.text, "%d", number_for(&writer, *++pattern));
        else if (depth == 0 && *pattern != '>')
            text_add_bytes(writer.text, pattern, 1);
        depth += (*pattern == '<') - (*pattern == '>');
    }
}

const char *sparse_text(Arena *arena, const SparseSample *sample, const char *pattern, int base) {
    Text text = {0};
    write_pattern((Writer){sample, base, NO_ROW, .text = &text}, pattern);
    return arena_take(arena, &text);
}
