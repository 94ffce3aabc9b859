// says: Rodinia's form of a graph
// says: d_nodes=offsets and degrees, d_edges=targets, d_cost=level
// mistake: s/e < nodes\[v\].start + nodes\[v\].degree/e + 1 < nodes[v].start + nodes[v].degree/ => have the wrong level
// mistake: s/<<<(n + 511) \/ 512, 512>>>/<<<1, 512>>>/ => of 1100 vertices
#include <stdio.h>
#include <stdlib.h>
struct Node { int start, degree; };
__global__ void expand(const Node *nodes, const int *edges, bool *mask, bool *next, const bool *visited, int *cost, int n) {
    int v = blockIdx.x * blockDim.x + threadIdx.x;
    if (v >= n || !mask[v]) return;
    mask[v] = false;
    for (int e = nodes[v].start; e < nodes[v].start + nodes[v].degree; e++)
        if (!visited[edges[e]]) cost[edges[e]] = cost[v] + 1, next[edges[e]] = true;
}
__global__ void advance(bool *mask, bool *next, bool *visited, bool *more, int n) {
    int v = blockIdx.x * blockDim.x + threadIdx.x;
    if (v < n && next[v]) mask[v] = visited[v] = *more = true, next[v] = false;
}
int main(int argc, char **argv) {
    FILE *file = argc == 2 ? fopen(argv[1], "r") : NULL;
    int n, m, source, weight, *d_edges, *d_cost;
    if (!file || fscanf(file, "%d", &n) != 1) return 1;
    Node *d_nodes;
    bool *d_mask, *d_next, *d_visited, *d_more;
    cudaMallocManaged(&d_nodes, n * sizeof(Node));
    for (int v = 0; v < n; v++) fscanf(file, "%d %d", &d_nodes[v].start, &d_nodes[v].degree);
    if (fscanf(file, "%d %d", &source, &m) != 2) return 1;
    cudaMallocManaged(&d_edges, m * sizeof(int)), cudaMallocManaged(&d_cost, n * sizeof(int));
    cudaMallocManaged(&d_mask, n), cudaMallocManaged(&d_next, n), cudaMallocManaged(&d_visited, n), cudaMallocManaged(&d_more, 1);
    for (int e = 0; e < m; e++) fscanf(file, "%d %d", &d_edges[e], &weight);
    for (int v = 0; v < n; v++) d_mask[v] = d_visited[v] = v == source, d_next[v] = false, d_cost[v] = v == source ? 0 : -1;
    do {
        *d_more = false;
        expand<<<(n + 511) / 512, 512>>>(d_nodes, d_edges, d_mask, d_next, d_visited, d_cost, n);
        advance<<<(n + 511) / 512, 512>>>(d_mask, d_next, d_visited, d_more, n);
        cudaDeviceSynchronize();
    } while (*d_more);
}
