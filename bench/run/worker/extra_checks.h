/* Runs the extra checks that bench/source asks for on a user's code: with other arguments, and with long
 * sides. */
#ifndef RUN_WORKER_EXTRA_CHECKS_H
#define RUN_WORKER_EXTRA_CHECKS_H

#include "bench/run/worker/probes.h"
#include "bench/run/worker/worker.h"

/* Runs each extra check, and sends the subject's result if one fails. `small` is a problem that the
 * subject has passed. If that is NULL, only the checks that have a size of their own are made. */
bool extra_checks_make(Worker *worker, Subject *subject, const ProbeRequest *request, const PbProblem *small);

#endif
