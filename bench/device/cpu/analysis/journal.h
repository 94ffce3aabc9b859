/* What one run of a launch writes to global memory, so that it can be undone, compared and done again. */
#ifndef DEVICE_CPU_JOURNAL_H
#define DEVICE_CPU_JOURNAL_H

#include "bench/device/cpu/analysis/table.h"

typedef struct JournalPage {
    unsigned char *start;
    bool written[PAGE_BYTES];
    unsigned char other[PAGE_BYTES]; /* the value that is not in memory just now: the old one, or the new */
} JournalPage;

/* A table from page numbers to JournalPage records. */
typedef Table Journal;

/* Saves the present values of bytes that are about to be written. */
void journal_record(Journal *journal, unsigned char *address, int64_t bytes);

static inline bool journal_has(const Journal *journal, const unsigned char *address) {
    const JournalPage *page = table_find(journal, page_of(address));
    return page && page->written[offset_in_page(address)];
}

/* Whether the run changes a byte, which it may also have written with the value that was there. */
static inline bool journal_page_changes(const JournalPage *page, int at) {
    return page->written[at] && page->start[at] != page->other[at];
}

/* Undoes the run's writes, or redoes them if they have been undone. */
void journal_toggle(const Journal *journal);

/* Returns whether two runs leave different values in memory, and calls `differs`, unless it is NULL, for each
 * such byte. Both runs must have been undone. */
bool journals_differ(const Journal *a, const Journal *b, void (*differs)(void *self, unsigned char *address),
                     void *self);

#endif
