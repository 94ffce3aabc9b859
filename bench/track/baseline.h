/* The steps of `run --baseline` that need no device. */
#ifndef TRACK_BASELINE_H
#define TRACK_BASELINE_H

#include "bench/track/comparison.h"

/* Drops the cases that `chosen` lacks: those that were left out on purpose are not missing. */
void baseline_narrow(Results *baseline, const Results *chosen);

/* The ids of the cases whose times are slower or undecided. */
Words baseline_suspects(const Results *baseline, const Results *results, Criteria criteria);

/* The ids of the suspects and of the cases that were sampled in turn with them. A kernel's time depends a
 * little on what ran just before it, so a suspect is measured again in the same company. */
Words baseline_company(const Results *results, const Words *suspects);

/* Puts the suspects' second measurements in place of the first, whichever is faster: keeping the better of
 * two would set a baseline that later runs cannot meet. Ranks the results again. */
void baseline_adopt(Results *results, const Words *suspects, const Results *again);

#endif
