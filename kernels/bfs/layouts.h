/* Finds a graph among a program's arrays, in each of the layouts that people use. */
#ifndef PB_BFS_LAYOUTS_H
#define PB_BFS_LAYOUTS_H

#include "kernels/forms.h"
#include "reference/csr.h"

/* One way to read some of the arrays as a graph. */
typedef struct PbGraphReading {
    PbCsr graph;
    int64_t stored_edges; /* as many as the arrays hold, though each may be read in both directions */
    int64_t spread;       /* as in PbOwnVerdict */
    bool is_sure;         /* other data would hardly fit this layout by chance */
    PbMessage layout;     /* "d_ptr=offsets, d_dst=targets" */
} PbGraphReading;

typedef void PbGraphVisitor(void *context, const PbGraphReading *reading);

/* Calls `visit` for each reading that has this many vertices. */
void pb_bfs_find_graphs(const PbOwnResult *result, int vertices, PbGraphVisitor *visit, void *context);

#endif
