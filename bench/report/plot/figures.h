/* The plots of a report. However many cases a workload has, it gets a bounded number of them. */
#ifndef REPORT_PLOT_FIGURES_H
#define REPORT_PLOT_FIGURES_H

#include "bench/report/report.h"

typedef struct Figure {
    const char *workload, *script;
    char *name; /* "matmul-ladder" is plots/matmul-ladder.svg */
    char *description;
    char *data;
    Text svg; /* empty until it is drawn */
} Figure;

typedef struct Figures {
    Figure *items;
    size_t count;
} Figures;

/* Points into `report`. */
Figures figures_make(const Report *report);
void figures_free(Figures *figures);

/* Writes their data under `folder`/plots and has gnuplot draw them. If that is missing or fails, it says so
 * and leaves them undrawn: only a file that cannot be written is a failure. */
bool figures_draw(Figures *figures, const char *folder, Error *error);

#endif
