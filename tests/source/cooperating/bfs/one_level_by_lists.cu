// says: visited=a mark for each vertex that was found
// mistake: s/atomicAdd(numNextNodes, 1)/(*numNextNodes)++/
__global__ void bfs_queue(const int *offsets, const int *neighbours, int *visited, const int *currNodes,
                          int *nextNodes, const int *numCurrNodes, int *numNextNodes) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < *numCurrNodes; i += gridDim.x * blockDim.x)
        for (int edge = offsets[currNodes[i]]; edge < offsets[currNodes[i] + 1]; edge++)
            if (!atomicExch(&visited[neighbours[edge]], 1)) nextNodes[atomicAdd(numNextNodes, 1)] = neighbours[edge];
}
