/* Judges what a program's search leaves in one of its arrays, against the program's own graph. */
#ifndef PB_BFS_OWN_RESULT_H
#define PB_BFS_OWN_RESULT_H

#include "kernels/forms.h"

void pb_bfs_judge_own_result(const PbOwnResult *result, PbOwnVerdict *verdict);

#endif
