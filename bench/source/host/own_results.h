/* Judges a program's results on its own data while it runs, for a workload whose forms have
 * `judge_own_result`. The recorder calls these functions, in the program's process. */
#ifndef HOST_OWN_RESULTS_H
#define HOST_OWN_RESULTS_H

#include "bench/source/host/recording.h"

/* A launch that uses these arrays is about to run. */
void own_results_launching(Recorder *recorder, const RecordedLaunch *launch);
/* The host can see the array now, or it is about to be lost. It is judged if a launch has used it since the
 * last time. `download` may be NULL. */
void own_results_judge(Recorder *recorder, int array, const Download *download);
/* Judges each array of the set in that way. */
void own_results_judge_all(Recorder *recorder, ArraySet arrays);

/* The result that decides the program's verdict, once it has ended. */
const OwnResult *own_results_decisive(const Recording *recording);

#endif
