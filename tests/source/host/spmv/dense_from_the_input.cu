// says: a dense matrix
// says: launches one block
// mistake: s/<<<1, m>>>/<<<1, m - 1>>>/ => in the last element|Row 44
#include <stdio.h>
#include <vector>
__global__ void csr(const int *ptr, const int *col, const int *data, const int *x, int *y) {
    for (int e = ptr[threadIdx.x]; e < ptr[threadIdx.x + 1]; e++) y[threadIdx.x] += data[e] * x[col[e]];
}
int *upload(const std::vector<int> &host) {
    int *device;
    cudaMalloc(&device, 4 * host.size());
    cudaMemcpy(device, host.data(), 4 * host.size(), cudaMemcpyHostToDevice);
    return device;
}
int main() {
    int m, n, value, count = 0;
    scanf("%d %d", &m, &n);
    std::vector<int> ptr(m + 1), col(m * n), data(m * n), x(n), y(m);
    for (int i = 0; i < m * n; ptr[i++ / n + 1] = count)
        if (scanf("%d", &value) == 1 && value) data[count] = value, col[count++] = i % n;
    for (int &it : x) scanf("%d", &it);
    for (int &it : y) scanf("%d", &it);
    int *d_y = upload(y);
    csr<<<1, m>>>(upload(ptr), upload(col), upload(data), upload(x), d_y);
    cudaMemcpy(y.data(), d_y, 4 * m, cudaMemcpyDeviceToHost);
}
