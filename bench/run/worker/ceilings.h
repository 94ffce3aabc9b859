/* What the hardware allows, measured in the same run and in the same way as the cases. */
#ifndef RUN_WORKER_CEILINGS_H
#define RUN_WORKER_CEILINGS_H

#include "bench/run/worker/sampler.h"

/* Measures whichever of the job's ceilings are still unknown, the tensor cores' only if asked. */
bool ceilings_measure(Worker *worker, bool tensor);

/* A runner that copies `bytes`, read plus written; `problem` must outlive it. `runner->work.kernel` is NULL
 * if there is no memory for it. */
bool ceilings_copy_runner(Worker *worker, double bytes, PbProblem *problem, Runner *runner);

#endif
