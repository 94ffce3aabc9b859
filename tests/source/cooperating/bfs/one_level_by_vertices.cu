// says: once for each step, in a loop of ours
// mistake: s/\*newVertexVisited = 1;// => is never reached
// mistake: s/vertex = blockIdx.x \* blockDim.x + threadIdx.x/vertex = (blockIdx.x * blockDim.x + threadIdx.x) \/ 32/ => Not checked
struct CSRGraph {
    unsigned numVertices;
    unsigned *srcPtrs, *dst;
};
__global__ void bfs_push(CSRGraph graph, unsigned *level, unsigned *newVertexVisited, unsigned currLevel) {
    const unsigned vertex = blockIdx.x * blockDim.x + threadIdx.x;
    if (vertex >= graph.numVertices || level[vertex] != currLevel - 1) return;
    for (unsigned edge = graph.srcPtrs[vertex]; edge < graph.srcPtrs[vertex + 1]; edge++)
        if (level[graph.dst[edge]] == UINT_MAX) {
            level[graph.dst[edge]] = currLevel;
            *newVertexVisited = 1;
        }
}
