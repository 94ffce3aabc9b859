/* The picture of where a wrong kernel's errors lie. */
#ifndef REPORT_ERROR_MAP_H
#define REPORT_ERROR_MAP_H

#include "bench/report/report.h"

#define ERROR_MAP_START "<svg class=\"pmpp-bench-error-map\""

/* Adds an SVG. The result's diagnosis must have a map. */
void text_add_error_map(Text *text, const Result *result);

/* "errors/blur-mine-76x62-16x16x1.svg", relative to the report: the caller's to free. */
char *error_map_path(const Report *report, size_t run, const Result *result);

#endif
