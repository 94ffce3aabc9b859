/* The CSV that a profiler prints, found among its other output. */
#ifndef PROFILE_RECORDS_H
#define PROFILE_RECORDS_H

#include "bench/base/process.h"

typedef struct Records {
    Words header;
    Words *rows; /* each as long as the header */
    size_t count;
} Records;

/* The header is the first line that has a field named `key`. Without one, the records are empty. */
Records records_parse(const char *output, const char *key);
void records_free(Records *records);

/* The field in the column named `name`, or else in the first whose name holds it; "" if there is none. */
const char *records_text(const Records *records, size_t row, const char *name);
/* Reads "1,420,832" too. NAN for anything but a number, such as "n/a". */
double records_number(const Records *records, size_t row, const char *name);

#endif
