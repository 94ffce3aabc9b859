/* What is said of many cases alike, folded so that it is said once. */
#ifndef REPORT_REMARKS_H
#define REPORT_REMARKS_H

#include "bench/report/outline.h"

typedef enum RemarkKind {
    REMARK_FAILURE,
    REMARK_WARNING,
    REMARK_NOTE,
    REMARK_PRINTED,
    REMARK_SKIP
} RemarkKind;

typedef struct Remark {
    const Result *first; /* the first case that it is said of */
    size_t count;        /* of such cases */
    char *words;         /* as said of the first; others may differ in their numbers */
} Remark;

typedef struct Remarks {
    Remark *items;
    size_t count;
} Remarks;

/* Skips fold by reason, whatever its numbers; warnings and printed text likewise within a variant; notes
 * line by line within a variant; and failures by variant and pattern. */
Remarks remarks_collect(const Results *results, RemarkKind kind);
void remarks_free(Remarks *remarks);

/* Adds "blur/naive/76x62/16x16x1 and 3 more: WORDS", or "blur/mine: WORDS" for a note. */
void text_add_remark(Text *text, const Remark *remark, RemarkKind kind);

/* Adds what must be known before any time is read, a line each: a CPU, a profiler, a run cut short. */
void text_add_cautions(Text *text, const Outline *outline);
/* Adds "24 cases: 20 ok, 1 wrong, 3 skipped". */
void text_add_tally(Text *text, const Results *results);
/* Adds "copy 3,064 GB/s, FMA 66.8 TFLOP/s, ...": as many as were measured. */
void text_add_ceilings(Text *text, const Ceilings *ceilings);

#endif
