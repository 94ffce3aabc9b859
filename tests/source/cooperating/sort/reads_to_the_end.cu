// says: Also tried: n=3319
// mistake: s|(n + 63) / 64|4|
// mistake: /cudaMemcpyHostToDevice/d; /cudaMemcpyDeviceToHost/d; s/sorted\[place\] =/if (place > n) sorted[0] =/ => which nothing has written
#include <cstdio>
#include <vector>

__global__ void rank_sort(const int *keys, int *sorted, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    int place = 0;
    for (int j = 0; j < n; j++) place += keys[j] < keys[i] || (keys[j] == keys[i] && j < i);
    sorted[place] = keys[i];
}

int main() {
    std::vector<int> keys;
    for (int key; scanf("%d", &key) == 1;) keys.push_back(key);
    int n = keys.size(), *in, *out;
    if (n > 4000) return 1;
    cudaMalloc(&in, n * sizeof(int)), cudaMalloc(&out, n * sizeof(int));
    cudaMemcpy(in, keys.data(), n * sizeof(int), cudaMemcpyHostToDevice);
    void *arguments[] = {&in, &out, &n};
    cudaLaunchKernel((void *)rank_sort, (n + 63) / 64, 64, arguments);
    cudaMemcpy(keys.data(), out, n * sizeof(int), cudaMemcpyDeviceToHost);
}
