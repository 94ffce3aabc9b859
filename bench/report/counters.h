/* What a profiler left in Result.counters, laid out for reading. docs/profiling.md describes the keys. */
#ifndef REPORT_COUNTERS_H
#define REPORT_COUNTERS_H

#include "bench/report/outline.h"
#include "bench/report/sheet.h"

#define COUNTERS_KEY                                                                                         \
    "DRAM, L1 and SM are shares of each unit's peak throughput. A load of 32 adjacent floats takes 4 "       \
    "sectors. Conflicts are in shared memory's banks. Lanes are those active in an average instruction, "    \
    "and busy is the time that an average SM has work. Occupancy is achieved, of theoretical."

/* A header, and a row for each of the ladder's cases that has counters. */
Sheet counters_sheet(const Ladder *ladder);

/* Adds those of all cases, for the terminal. */
void text_add_counters(Text *text, const Outline *outline);

#endif
