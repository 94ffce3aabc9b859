#include "reference/bfs.h"

#include <stdlib.h>

bool pb_reference_bfs(const PbCsr *graph, int *level) {
    return pb_reference_bfs_from(graph, 0, level);
}

bool pb_reference_bfs_from(const PbCsr *graph, int source, int *level) {
    int *queue = malloc((size_t)graph->rows * sizeof *queue);
    if (!queue)
        return false;
    for (int vertex = 0; vertex < graph->rows; vertex++)
        level[vertex] = -1;
    level[source] = 0;
    queue[0] = source;
    for (int head = 0, tail = 1; head < tail; head++) {
        const int vertex = queue[head];
        for (int edge = graph->offsets[vertex]; edge < graph->offsets[vertex + 1]; edge++) {
            const int neighbour = graph->indices[edge];
            if (level[neighbour] < 0) {
                level[neighbour] = level[vertex] + 1;
                queue[tail++] = neighbour;
            }
        }
    }
    free(queue);
    return true;
}
