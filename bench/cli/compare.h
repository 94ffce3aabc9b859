/* What `compare`, `history` and `run --baseline` have in common. */
#ifndef CLI_COMPARE_H
#define CLI_COMPARE_H

#include "bench/cli/command.h"
#include "bench/track/comparison.h"

/* --threshold and --noise. */
extern const Option criteria_options[];

bool criteria_from_arguments(const Arguments *arguments, Criteria *criteria, Error *error);

/* Writes comparison.md, comparison.xml and comparison.json into `folder`. */
bool comparison_write(const Comparison *comparison, bool all, const char *folder, Error *error);

#endif
