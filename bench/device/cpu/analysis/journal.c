#include "bench/device/cpu/analysis/journal.h"

void journal_record(Journal *journal, unsigned char *address, int64_t bytes) {
    JournalPage *page = NULL;
    for (unsigned char *byte = address; byte < address + bytes; byte++) {
        const int at = offset_in_page(byte);
        const unsigned char old = *byte; /* This read may fault, so it comes before the byte is recorded. */
        if (!page || at == 0) {
            page = table_obtain(journal, page_of(byte), sizeof *page);
            page->start = byte - at;
        }
        if (!page->written[at])
            page->other[at] = old;
        page->written[at] = true;
    }
}

void journal_toggle(const Journal *journal) {
    FOR_EACH_ENTRY(entry, journal) {
        JournalPage *page = entry->record;
        for (int at = 0; at < PAGE_BYTES; at++)
            /* A write to read-only memory faults after it is recorded, and so has changed nothing. */
            if (journal_page_changes(page, at)) {
                const unsigned char value = page->start[at];
                page->start[at] = page->other[at];
                page->other[at] = value;
            }
    }
}

static bool wrote_otherwise(const Journal *a, const Journal *b, void (*differs)(void *, unsigned char *),
                            void *self) {
    bool any = false;
    FOR_EACH_ENTRY(entry, a) {
        const JournalPage *page = entry->record, *twin = table_find(b, entry->key);
        for (int at = 0; at < PAGE_BYTES; at++) {
            if (!page->written[at] ||
                page->other[at] == (twin && twin->written[at] ? twin->other[at] : page->start[at]))
                continue;
            if (!differs)
                return true;
            differs(self, page->start + at);
            any = true;
        }
    }
    return any;
}

bool journals_differ(const Journal *a, const Journal *b, void (*differs)(void *self, unsigned char *address),
                     void *self) {
    const bool first = wrote_otherwise(a, b, differs, self);
    return wrote_otherwise(b, a, differs, self) || first;
}
