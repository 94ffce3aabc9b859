// says: Kernel: go_backwards
// mistake: s/k = offsets\[v + 1\] - 1; k >=/k = offsets[v + 1] - 1; k >/ => The first level that is wrong is 1
__global__ void visit_each(const int *offsets, const int *neighbors, int *visited, const int *currNodes, int *nextNodes,
                           const int *numCurrNodes, int *numNextNodes) {
    const int block = blockIdx.x, i = block * blockDim.x + threadIdx.x;
    if (i >= *numCurrNodes) return;
    for (int v = currNodes[i], k = offsets[v]; k < offsets[v + 1]; k++)
        if (!atomicExch(&visited[neighbors[k]], 1)) nextNodes[atomicAdd(numNextNodes, 1)] = neighbors[k];
}

__global__ void go_backwards(const int *offsets, const int *neighbors, int *visited, const int *currNodes, int *nextNodes,
                             const int *numCurrNodes, int *numNextNodes) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= *numCurrNodes) return;
    for (int v = currNodes[i], k = offsets[v + 1] - 1; k >= offsets[v]; k--)
        if (!atomicExch(&visited[neighbors[k]], 1)) nextNodes[atomicAdd(numNextNodes, 1)] = neighbors[k];
}
