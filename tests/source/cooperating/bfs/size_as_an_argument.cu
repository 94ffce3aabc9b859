// says: The program is right
// mistake: s|<<<n, 16>>>|<<<n, n>>>| => the limit is 1024
#include <stdio.h>
#include <vector>
__global__ void expand(const int *matrix, int *level, int n, int depth, int *changed) {
    for (int to = threadIdx.x; to < n && level[blockIdx.x] == depth; to += blockDim.x)
        if (matrix[blockIdx.x * n + to] && atomicCAS(&level[to], -1, depth + 1) == -1) atomicExch(changed, 1);
}
int main(int argc, char **argv) {
    const int n = atoi(argv[1]);
    std::vector<int> h(n * n), levels(n, -1);
    for (int &entry : h) scanf("%d", &entry);
    levels[0] = 0;
    int *matrix, *level, *changed, more = 1;
    cudaMalloc(&matrix, 4 * n * n), cudaMalloc(&level, 4 * n), cudaMalloc(&changed, 4);
    cudaMemcpy(matrix, h.data(), 4 * n * n, cudaMemcpyHostToDevice), cudaMemcpy(level, levels.data(), 4 * n, cudaMemcpyHostToDevice);
    for (int depth = 0; more; depth++) {
        cudaMemset(changed, 0, 4);
        expand<<<n, 16>>>(matrix, level, n, depth, changed);
        cudaMemcpy(&more, changed, 4, cudaMemcpyDeviceToHost);
    }
    cudaMemcpy(levels.data(), level, 4 * n, cudaMemcpyDeviceToHost);
}
