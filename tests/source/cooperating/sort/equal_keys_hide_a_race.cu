// mistake: s/<<<1, 1>>>/<<<n, 1>>>/ => a race on
__global__ void sort(int *keys, int n) {
    for (int i = 1; i < n; i++)
        for (int j = i; j > 0 && keys[j - 1] > keys[j]; j--) {
            const int key = keys[j];
            keys[j] = keys[j - 1], keys[j - 1] = key;
        }
}
int main() {
    int n = 16, host[16] = {0}, *keys;
    cudaMalloc(&keys, sizeof host);
    cudaMemcpy(keys, host, sizeof host, cudaMemcpyHostToDevice);
    sort<<<1, 1>>>(keys, n);
    cudaMemcpy(host, keys, sizeof host, cudaMemcpyDeviceToHost);
}
