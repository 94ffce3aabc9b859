// says: V=offsets, E=targets, C=level
// mistake: s/e < V\[v + 1\]/e < min(V[v] + 1, V[v + 1])/ => Vertex 2 belongs to level 1
__global__ void step(const int *V, const int *E, int *X, int *C, int n, int now) {
    int v = threadIdx.x;
    if (v >= n || atomicAdd(&C[v], 0) != now) return;
    for (int e = V[v]; e < V[v + 1]; e++)
        if (atomicExch(&X[E[e]], 1) == 0) atomicExch(&C[E[e]], now + 1);
}
int *upload(const int *host) {
    int *device;
    cudaMalloc(&device, 400);
    cudaMemcpy(device, host, 400, cudaMemcpyHostToDevice);
    return device;
}
int main() {
    int V[100] = {0, 2, 3, 4, 5, 5, 6}, E[100] = {1, 2, 3, 3, 4, 0}, X[100] = {1}, C[100] = {0, -1, -1, -1, -1, -1};
    int *on[] = {upload(V), upload(E), upload(X), upload(C)};
    for (int now = 0; now < 6; now++) step<<<1, 32>>>(on[0], on[1], on[2], on[3], 6, now);
    cudaMemcpy(C, on[3], 24, cudaMemcpyDeviceToHost);
}
