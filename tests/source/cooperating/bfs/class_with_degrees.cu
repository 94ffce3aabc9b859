// says: graph.degrees=the lengths
// mistake: s/atomicCAS(&level\[to\], -1, now) == -1/level[to] == -1 \&\& (level[to] = now)/ => race
#include <vector>
class Graph {
public:
    Graph(const char *path);
    std::vector<int> offsets, degrees, adjacency;
};
__global__ void expand(const int *offsets, const int *degrees, const int *adjacency, int *level, const int *queue, int size, int *next, int *count, int now) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    for (int e = 0; i < size && e < degrees[queue[i]]; e++) {
        int to = adjacency[offsets[queue[i]] + e];
        if (atomicCAS(&level[to], -1, now) == -1) next[atomicAdd(count, 1)] = to;
    }
}
int *upload(const std::vector<int> &host) {
    int *device;
    cudaMalloc(&device, 4 * host.size());
    cudaMemcpy(device, host.data(), 4 * host.size(), cudaMemcpyHostToDevice);
    return device;
}
void bfs(const Graph &graph, int source, std::vector<int> &level, std::vector<bool> &visited) {
    level.assign(graph.offsets.size(), -1);
    level[source] = 0;
    int *on[] = {upload(graph.offsets), upload(graph.degrees), upload(graph.adjacency), upload(level), upload(level), upload(level), upload({0})};
    cudaMemcpy(on[5], &source, 4, cudaMemcpyHostToDevice);
    for (int now = 1, size = 1; size > 0; now++) {
        cudaMemset(on[6], 0, 4);
        expand<<<size / 64 + 1, 64>>>(on[0], on[1], on[2], on[3], on[4 + now % 2], size, on[5 - now % 2], on[6], now);
        cudaMemcpy(&size, on[6], 4, cudaMemcpyDeviceToHost);
    }
    cudaMemcpy(level.data(), on[3], 4 * level.size(), cudaMemcpyDeviceToHost);
    for (int *it : on) cudaFree(it);
}
