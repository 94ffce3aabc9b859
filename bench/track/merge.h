/* Joining the shards of a sweep. */
#ifndef TRACK_MERGE_H
#define TRACK_MERGE_H

#include "bench/model/results.h"

typedef struct Part {
    const char *name; /* of its file, for messages */
    Results results;
} Part;

/* Sorts the parts, of which there must be one or more. A run that was not sharded counts as shard 1 of 1.
 * Refuses parts of different sweeps or device models, and doubled shards. Whatever is missing is added to
 * `gaps`, and `merged` is then a run that was cut short. Cases keep the ranking that their shards gave them.
 */
bool merge_parts(Part *parts, size_t count, Results *merged, Text *gaps, Error *error);

#endif
