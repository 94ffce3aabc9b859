/* Breadth-first search. */
#ifndef PB_REFERENCE_BFS_H
#define PB_REFERENCE_BFS_H

#include "reference/csr.h"

#include <stdbool.h>

/* level[v] is the fewest edges from vertex 0 to v, or -1 if there is no path. False if memory ran out. */
bool pb_reference_bfs(const PbCsr *graph, int *level);
/* The same from any vertex. */
bool pb_reference_bfs_from(const PbCsr *graph, int source, int *level);

#endif
