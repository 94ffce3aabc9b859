/* Chooses the variants that a plot shows. If there are too many, it keeps the libraries and the fastest. */
#ifndef REPORT_PLOT_LEGEND_H
#define REPORT_PLOT_LEGEND_H

#include "bench/report/family.h"
#include "bench/report/plot/drawing.h"

enum { MOST_CURVES = 10, MOST_BARS = 24 };

typedef struct Legend {
    const Result *variants[MOST_BARS]; /* one case of each variant */
    bool mixes_cores[MOST_BARS];       /* it ran on tensor cores at some sizes, and on CUDA cores at others */
    size_t count;
    bool partial; /* some were left out */
} Legend;

Legend legend_make(const Family *family, size_t most);

/* A colour and a marker of its own, with no line. Libraries are dark grey. */
Pen legend_pen(const Legend *legend, size_t index);

/* A variant's name in `most` characters, marked if it uses tensor cores. One that is too long first loses
 * what it shares with the other long ones, such as the folder of a class's submissions. */
Label legend_name(const Legend *legend, const Result *result, size_t most);

#endif
