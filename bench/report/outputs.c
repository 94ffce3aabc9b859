#include "bench/report/outputs.h"

#include "bench/base/file.h"
#include "bench/report/csv.h"

#include <stdlib.h>

bool report_write_outputs(const Results *results, const char *folder, Error *error) {
    Outline outline = outline_make(results);
    Text csv = {0};
    text_add_results_csv(&csv, &outline, 1);
    char *path = path_join(folder, "results.csv");
    const bool written = file_replace(path, csv.data, csv.length, error);
    free(path);
    text_free(&csv);
    outline_free(&outline);
    return written;
}
