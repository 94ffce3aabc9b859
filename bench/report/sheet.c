#include "bench/report/sheet.h"

#include "bench/base/memory.h"
#include "bench/report/escape.h"
#include "bench/report/format.h"

#include <stdlib.h>
#include <string.h>

void sheet_add(Sheet *sheet, const char *cell) {
    Text clean = {0};
    text_add_one_line(&clean, cell);
    *APPEND(sheet->cells, sheet->count) = text_take(&clean);
}

void sheet_add_all(Sheet *sheet, const char *const *cells) {
    while (*cells)
        sheet_add(sheet, *cells++);
}

void sheet_free(Sheet *sheet) {
    for (size_t i = 0; i < sheet->count; i++)
        free(sheet->cells[i]);
    free(sheet->cells);
    *sheet = (Sheet){0};
}

size_t sheet_columns(const Sheet *sheet) {
    return strlen(sheet->alignment);
}

size_t sheet_rows(const Sheet *sheet) {
    const size_t columns = sheet_columns(sheet);
    return columns > 0 ? sheet->count / columns : 0;
}

const char *sheet_cell(const Sheet *sheet, size_t row, size_t column) {
    return sheet->cells[row * sheet_columns(sheet) + column];
}

bool sheet_uses_column(const Sheet *sheet, size_t column) {
    for (size_t row = 1; row < sheet_rows(sheet); row++)
        if (*sheet_cell(sheet, row, column))
            return true;
    return false;
}

static size_t column_width(const Sheet *sheet, size_t column) {
    size_t widest = 0;
    for (size_t row = 0; row < sheet_rows(sheet); row++) {
        const size_t width = text_width(sheet_cell(sheet, row, column));
        widest = width > widest ? width : widest;
    }
    return sheet_uses_column(sheet, column) ? widest : 0;
}

void text_add_sheet(Text *text, const Sheet *sheet) {
    const size_t columns = sheet_columns(sheet);
    size_t *widths = xcalloc(columns, sizeof *widths);
    for (size_t column = 0; column < columns; column++)
        widths[column] = column_width(sheet, column);
    for (size_t row = 0; row < sheet_rows(sheet); row++) {
        size_t owed = 0; /* spaces, added only before a word so that no line ends in them */
        for (size_t column = 0; column < columns; column++) {
            if (widths[column] == 0)
                continue;
            const char *cell = sheet_cell(sheet, row, column);
            const size_t spare = widths[column] - text_width(cell);
            const size_t before = sheet->alignment[column] == 'r' ? spare : 0;
            owed += 2 + before;
            if (*cell)
                text_add(text, "%*s%s", (int)owed, "", cell);
            owed = (*cell ? 0 : owed) + spare - before;
        }
        text_add(text, "\n");
    }
    free(widths);
}
