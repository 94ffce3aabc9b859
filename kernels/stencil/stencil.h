/* The order of stencil's sizes, parameters and buffers. */
#ifndef PB_STENCIL_H
#define PB_STENCIL_H

#include "kernels/workload.h"
#include "reference/stencil.h"

enum { STENCIL_WIDTH, STENCIL_HEIGHT, STENCIL_DEPTH };
enum { STENCIL_C0, STENCIL_C1 };
enum { STENCIL_IN, STENCIL_OUT, STENCIL_BUFFERS };

/* Of c0 and c1, either side of zero: far from where FP32 overflows. */
enum { STENCIL_LARGEST_COEFFICIENT = 1000000 };

static inline PbStencil pb_stencil_of(const PbProblem *problem) {
    const PbStencil stencil = {problem->size[STENCIL_WIDTH], problem->size[STENCIL_HEIGHT],
                               problem->size[STENCIL_DEPTH], problem->param[STENCIL_C0].number,
                               problem->param[STENCIL_C1].number};
    return stencil;
}

bool pb_stencil_recognise(const PbWorkload *self, const PbProblem *problem, void *const *host,
                          PbMessage *what);

#endif
