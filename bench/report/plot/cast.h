/* The variants that a plot shows: all, or of too many the libraries and the fastest. */
#ifndef REPORT_PLOT_CAST_H
#define REPORT_PLOT_CAST_H

#include "bench/report/family.h"
#include "bench/report/plot/drawing.h"

enum { MOST_CURVES = 10, MOST_BARS = 24 };

typedef struct Cast {
    const Result *variants[MOST_BARS]; /* a case of each */
    size_t count;
    bool partial; /* some were left out */
} Cast;

Cast cast_make(const Family *family, size_t most);

/* A colour and a marker of its own, with no line. Libraries are dark grey. */
Pen cast_pen(const Cast *cast, size_t index);

/* Its name, marked if it uses tensor cores. */
Label cast_name(const Result *result, size_t most);

#endif
