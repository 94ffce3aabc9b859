// says: d_matrix=adjacency matrix, d_depth=level; from vertex 2
// mistake: s/matrix\[u \* N + v\] \&\& depth/matrix[round ? u * N + v : v * N + u] \&\& depth/ => have the wrong level
#define N 6
__global__ void pull(const bool *matrix, const int *depth, int *next, int now, int round) {
    int v = threadIdx.x;
    next[v] = depth[v];
    for (int u = 0; u < N; u++)
        if (matrix[u * N + v] && depth[u] == now && depth[v] < 0) next[v] = now + 1;
}
int main() {
    bool matrix[N][N] = {}, *d_matrix;
    matrix[2][0] = matrix[0][1] = matrix[1][3] = matrix[2][4] = matrix[4][3] = matrix[5][2] = true;
    int *d_depth, *d_next;
    cudaMalloc(&d_matrix, sizeof matrix), cudaMalloc(&d_depth, 4 * N), cudaMalloc(&d_next, 4 * N);
    cudaMemcpy(d_matrix, matrix, sizeof matrix, cudaMemcpyHostToDevice);
    for (int round = 0; round < 2; round++) {
        int depth[N] = {-1, -1, 0, -1, -1, -1};
        cudaMemcpy(d_depth, depth, sizeof depth, cudaMemcpyHostToDevice);
        for (int now = 0; now < N; now++) {
            pull<<<1, N>>>(d_matrix, d_depth, d_next, now, round);
            cudaMemcpy(d_depth, d_next, sizeof depth, cudaMemcpyDeviceToDevice);
        }
        cudaMemcpy(depth, d_depth, sizeof depth, cudaMemcpyDeviceToHost);
    }
}
