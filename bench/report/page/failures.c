/* Failures with their diagnoses, and what else was said of cases: warnings, notes and reasons for skipping.
 */
#include "bench/report/page/sections.h"

#include "bench/report/diagnosis.h"
#include "bench/report/error_map.h"
#include "bench/report/remarks.h"

#include <stdlib.h>

enum { MOST_FAILURES = 100, MOST_REMARKS = 100 };

static void add_details(Page *page, const Result *result) {
    Details details = diagnosis_details(result);
    Words lines = {0};
    for (size_t i = 0; i < details.count; i++)
        if (!details.items[i].verbatim)
            words_add(&lines, "%s: %s", details.items[i].label, details.items[i].words);
    page_list(page, &lines);
    for (size_t i = 0; i < details.count; i++)
        if (details.items[i].verbatim) {
            page_paragraph(page, "aside", details.items[i].label);
            page_code(page, details.items[i].words);
        }
    words_free(&lines);
    details_free(&details);
}

static void add_failure(Page *page, const Report *report, size_t run, const Remark *failure) {
    const Result *result = failure->first;
    char *words =
        text_format("%s%s: %s", run_prefix(report, run).text, status_names[result->status], result->id);
    char *headline = diagnosis_headline(result);
    page_open(page, "failure");
    page_open(page, "account");
    page_heading(page, 3, NULL, words);
    page_paragraph(page, NULL, headline);
    add_details(page, result);
    if (failure->count > 1) {
        text_set(&words, "This variant fails likewise in %s.",
                 format_count_of(failure->count - 1, "more case").text);
        page_paragraph(page, "aside", words);
    }
    page_close(page);
    if (result->diagnosis.map.cells) {
        Text svg = {0};
        char *path = error_map_path(report, run, result);
        text_add_error_map(&svg, result);
        page_picture(page, "Where the output is wrong", path, &svg);
        free(path);
        text_free(&svg);
    }
    page_close(page);
    free(words), free(headline);
}

void page_add_failures(Page *page, const Report *report) {
    size_t count = 0;
    for (size_t run = 0; run < report->run_count; run++) {
        Remarks failures = remarks_collect(report->runs[run].results, REMARK_FAILURE);
        for (size_t i = 0; i < failures.count; i++, count++) {
            if (count == 0)
                page_heading(page, 2, "failures", "Failures");
            if (count < MOST_FAILURES)
                add_failure(page, report, run, &failures.items[i]);
        }
        remarks_free(&failures);
    }
    if (count > MOST_FAILURES)
        page_paragraph(page, "aside",
                       format_label("%zu more are among all cases.", count - MOST_FAILURES).text);
}

static void add_remarks(Page *page, const Report *report, RemarkKind kind, const char *title) {
    Words lines = {0};
    for (size_t run = 0; run < report->run_count; run++) {
        Remarks remarks = remarks_collect(report->runs[run].results, kind);
        for (size_t i = 0; i < remarks.count && i < MOST_REMARKS; i++) {
            Text line = {0};
            text_add_remark(&line, &remarks.items[i], kind);
            words_add(&lines, "%s%s", run_prefix(report, run).text, line.data);
            text_free(&line);
        }
        if (remarks.count > MOST_REMARKS)
            words_add(&lines, "and %zu more, in results.json", remarks.count - MOST_REMARKS);
        remarks_free(&remarks);
    }
    if (lines.count > 0)
        page_heading(page, 2, NULL, title);
    page_list(page, &lines);
    words_free(&lines);
}

void page_add_remarks(Page *page, const Report *report) {
    add_remarks(page, report, REMARK_WARNING, "Warnings");
    add_remarks(page, report, REMARK_NOTE, "Notes");
    add_remarks(page, report, REMARK_SKIP, "Skipped");
}
