// says: Checked with format=coo
__global__ void bfs_edges(const int *src, const int *dst, int *dist, bool *done, int numEdges, int depth) {
    const int edge = blockIdx.x * blockDim.x + threadIdx.x;
    if (edge < numEdges && dist[src[edge]] == depth && dist[dst[edge]] == INT_MAX) {
        dist[dst[edge]] = depth + 1;
        *done = false;
    }
}
