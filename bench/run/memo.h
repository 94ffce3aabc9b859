/* What kernels have done at the small sizes. Those do not depend on a case's own size, so a sweep of many
 * sizes checks them once, and an endless loop costs one deadline. */
#ifndef RUN_MEMO_H
#define RUN_MEMO_H

#include "bench/model/result.h"

typedef struct Memo {
    void *tree;
} Memo;

/* NULL if the kernel has not been tried with this block and these parameters; else `ok`, or its failure. */
const Result *memo_find(const Memo *memo, const Group *group, const Case *entry);
/* `failure` is NULL for a pass. The first word on a kernel stands. */
void memo_add(Memo *memo, const Group *group, const Case *entry, const Result *failure);
void memo_free(Memo *memo);

/* Gives `result` the verdict of a failure that memo_find returned. */
void memo_apply(const Result *failure, Result *result);

#endif
