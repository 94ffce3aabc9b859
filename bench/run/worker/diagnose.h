/* Further launches of a kernel that has failed, to learn what is the matter with it. */
#ifndef RUN_WORKER_DIAGNOSE_H
#define RUN_WORKER_DIAGNOSE_H

#include "bench/run/worker/pattern.h"
#include "bench/run/worker/probes.h"

/* `trial` is the last that ran on `dataset`, under `setup`, and has failed. Adds what it finds to `evidence`
 * and makes the subject's result `wrong`, which then stands even if a later launch kills the worker. */
bool diagnose(Worker *worker, Subject *subject, Dataset *dataset, Setup setup, const Trial *trial,
              Evidence *evidence);

/* Looks for a smaller problem than `failing` that fails too, and records the smallest. */
bool diagnose_smallest(Worker *worker, Subject *subject, const ProbeRequest *request,
                       const PbProblem *failing, Setup setup, Evidence *evidence);

/* Words the verdict again after `evidence` has grown. */
void diagnose_restate(Worker *worker, Subject *subject, const Evidence *evidence);

/* Makes the inputs and reference of a small problem. The caller frees `dataset` even after a failure. */
bool small_dataset(Worker *worker, const PbProblem *problem, Dataset *dataset);

/* Diagnoses a wrong output that was made elsewhere, and so cannot be made again. Its poison is POISON_A. */
void diagnose_output(const Dataset *dataset, const Trial *trial, Result *result);

/* Sends the subject's result as the verdict to give if the worker is now lost. */
void diagnose_send_suspect(Worker *worker, const Subject *subject);
/* Replaces `*slot` by a size such as "width=76 height=62". */
void diagnose_set_size(char **slot, const PbWorkload *workload, const PbProblem *problem);

#endif
