/* The checks that a case must pass to be given a time. Each settles the subject if it fails. */
#ifndef RUN_WORKER_VERIFY_H
#define RUN_WORKER_VERIFY_H

#include "bench/run/worker/pattern.h"

/* At the small sizes of probes.h: first the values, then with each buffer against unmapped memory. */
bool verify_small(Worker *worker, Subject *subject);

/* At the case's own size, under both poisons. AT_OWN_SIZE leaves the buffers as they are to be timed, at the
 * start of their regions; AFTER_TIMING puts them at the end. */
bool verify_full(Worker *worker, Subject *subject, Dataset *dataset, Occasion occasion);

#endif
