/* The checks that a case must pass to be given a time. Each settles the subject if it fails. */
#ifndef RUN_WORKER_VERIFY_H
#define RUN_WORKER_VERIFY_H

#include "bench/run/worker/trial.h"

typedef enum Occasion { BEFORE_TIMING, AFTER_TIMING } Occasion;

/* At the small sizes of probes.h: first the values, then with each buffer against unmapped memory. */
bool verify_small(Worker *worker, Subject *subject);

/* At the case's own size, under two poisons: with the buffers at the start of their regions before timing,
 * and at the end after it. */
bool verify_full(Worker *worker, Subject *subject, Dataset *dataset, Occasion occasion);

#endif
