// says: timer=a number that is not read
// mistake: s/n \* sizeof/COUNT * sizeof/g => past the end of on_device
#include <cstdio>

#define COUNT 40

__global__ void insert(int *keys, int last) {
    for (int i = last; i > 0 && keys[i] < keys[i - 1]; i--) {
        const int key = keys[i];
        keys[i] = keys[i - 1], keys[i - 1] = key;
    }
}

void sort_keys(int *keys, int n, float *timer) {
    if (n > 512) {
        printf("too many keys\n");
        return;
    }
    int *on_device;
    cudaMalloc(&on_device, n * sizeof(int));
    cudaMemcpy(on_device, keys, n * sizeof(int), cudaMemcpyHostToDevice);
    for (int last = 1; last < n; last++) insert<<<1, 1>>>(on_device, last);
    cudaMemcpy(keys, on_device, n * sizeof(int), cudaMemcpyDeviceToHost);
    *timer = 0;
    cudaFree(on_device);
}

int main() {
    int keys[COUNT];
    float timer;
    for (int i = 0; i < COUNT; i++) keys[i] = COUNT - i;
    sort_keys(keys, COUNT, &timer);
}
