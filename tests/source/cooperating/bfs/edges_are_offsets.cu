// says: edges=offsets
struct Graph { int vertices; const int *edges, *dest; };
__global__ void step(Graph g, int *level, int now, int *more) {
    int v = blockIdx.x * blockDim.x + threadIdx.x;
    if (v >= g.vertices || atomicAdd(&level[v], 0) != now) return;
    for (int e = g.edges[v]; e < g.edges[v + 1]; e++)
        if (atomicCAS(&level[g.dest[e]], -1, now + 1) == -1) *more = 1;
}
template <int THREADS = 256> void bfs(const int *edges, const int *dest, int *level, int vertices) {
    int *d_more, more = 1;
    cudaMalloc(&d_more, sizeof more);
    cudaMemset(level, -1, vertices * sizeof(int));
    cudaMemset(level, 0, sizeof(int));
    for (int now = 0; more; now++) {
        cudaMemset(d_more, 0, sizeof more);
        step<<<(vertices + THREADS - 1) / THREADS, THREADS>>>({vertices, edges, dest}, level, now, d_more);
        cudaMemcpy(&more, d_more, sizeof more, cudaMemcpyDeviceToHost);
    }
    cudaFree(d_more);
}
