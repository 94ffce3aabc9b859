/* Finds mistakes in a program's copies. Its values cannot show these, since they are judged on our inputs and
 * where they lie on the device. */
#ifndef HOST_TRANSFERS_H
#define HOST_TRANSFERS_H

#include "bench/model/result.h"
#include "bench/source/host/computation.h"

/* Returns true, with the verdict in `result`, if an upload or the download is wrong. Padding that nothing
 * reads may be uploaded unset. */
bool transfers_find_mistake(const Unit *unit, const Recording *recording, const Computation *computation,
                            const Match *match, bool is_padded, Result *result);

/* Returns true, with the verdict in `result`, if a download lacks its `sizeof`. */
bool transfers_download_too_little(const RecordedArray *array, int64_t bytes, int line, Result *result);

/* Whether the program may read a file. Without it, its sizes may be zero and its data unset. */
bool unit_reads_files(const Unit *unit);

#endif
