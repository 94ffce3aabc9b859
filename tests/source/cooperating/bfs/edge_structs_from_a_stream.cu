// says: a list of edges with weights
// says: from vertex 1
// mistake: s/level\[edge.from\] == now - 1/level[edge.from] != FAR/ => race|have the wrong level
// mistake: s/more; now++/more \&\& now < 4; now++/ => and its level is 1000000
#include <fstream>
#include <vector>
#define FAR 1000000
struct Edge { int from, to, weight; };
__global__ void relax(const Edge *edges, int m, int *level, int now, int *more) {
    int e = blockIdx.x * blockDim.x + threadIdx.x;
    if (e >= m) return;
    Edge edge = edges[e];
    if (level[edge.from] == now - 1 && level[edge.to] == FAR) level[edge.to] = now, *more = 1;
}
int main() {
    std::ifstream file("/no/such/folder/graph.txt");
    int n = 0, m = 0, *d_level, *d_more, more = 1;
    file >> n >> m;
    std::vector<Edge> edges(m);
    for (Edge &it : edges) file >> it.from >> it.to >> it.weight;
    if (!file) return 1;
    std::vector<int> level(n + 1, FAR);
    level[1] = 0;
    Edge *d_edges;
    cudaMalloc(&d_edges, m * sizeof(Edge)), cudaMalloc(&d_level, 4 * level.size()), cudaMalloc(&d_more, 4);
    cudaMemcpy(d_edges, edges.data(), m * sizeof(Edge), cudaMemcpyHostToDevice);
    for (int now = 1; more; now++) {
        cudaMemcpy(d_level, level.data(), 4 * level.size(), cudaMemcpyHostToDevice);
        cudaMemset(d_more, 0, 4);
        relax<<<m / 256 + 1, 256>>>(d_edges, m, d_level, now, d_more);
        cudaMemcpy(&more, d_more, 4, cudaMemcpyDeviceToHost);
        cudaMemcpy(level.data(), d_level, 4 * level.size(), cudaMemcpyDeviceToHost);
    }
}
