/* The pass that turns JSON as people type it into JSON as the standard has it. */
#ifndef JSON_NORMALISE_H
#define JSON_NORMALISE_H

#include "bench/json/document.h"

/* Writes `strict` and the document's lines. After a failure, `*line` is where it lies. */
bool normalise_json(const char *utf8, Text *strict, Document *document, int *line, Error *error);

#endif
