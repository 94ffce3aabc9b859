// says: parent=each vertex's parent; from vertex 3
// mistake: s/-1, v)/-1, queue[0])/ => have the wrong parent
struct Graph { int *offsets, *targets, *parent; };
__global__ void visit(Graph *g, const int *queue, int *next_queue, int *count) {
    int v = queue[threadIdx.x];
    for (int e = g->offsets[v]; e < g->offsets[v + 1]; e++)
        if (atomicCAS(&g->parent[g->targets[e]], -1, v) == -1) next_queue[atomicAdd(count, 1)] = g->targets[e];
}
int main() {
    int h_offsets[] = {0, 1, 2, 2, 4, 4, 5}, h_targets[] = {2, 4, 0, 1, 3}, h_parent[] = {-1, -1, -1, 3, -1, -1};
    int *offsets, *targets, *parent, *queues[2], *d_count, count = 1;
    Graph *d_graph;
    cudaMalloc(&offsets, sizeof h_offsets), cudaMalloc(&targets, sizeof h_targets), cudaMalloc(&parent, sizeof h_parent);
    cudaMalloc(&queues[0], 24), cudaMalloc(&queues[1], 24), cudaMalloc(&d_count, 4), cudaMalloc(&d_graph, sizeof(Graph));
    Graph graph = {offsets, targets, parent};
    cudaMemcpy(d_graph, &graph, sizeof graph, cudaMemcpyHostToDevice);
    cudaMemcpy(offsets, h_offsets, sizeof h_offsets, cudaMemcpyHostToDevice);
    cudaMemcpy(targets, h_targets, sizeof h_targets, cudaMemcpyHostToDevice);
    cudaMemcpy(parent, h_parent, sizeof h_parent, cudaMemcpyHostToDevice);
    cudaMemcpy(queues[0], &h_parent[3], 4, cudaMemcpyHostToDevice);
    for (int now = 0; count > 0; now++) {
        cudaMemset(d_count, 0, 4);
        visit<<<1, count>>>(d_graph, queues[now % 2], queues[1 - now % 2], d_count);
        cudaMemcpy(&count, d_count, 4, cudaMemcpyDeviceToHost);
    }
    cudaMemcpy(h_parent, parent, sizeof h_parent, cudaMemcpyDeviceToHost);
}
