// says: right at its own size, n=300
// mistake: s/p + 1 < n/p + 2 < n/ => order|are wrong|is wrong
__global__ void exchange(int *keys, int n, int phase, int *moved) {
    const int p = 2 * threadIdx.x + phase;
    if (p + 1 < n && keys[p] > keys[p + 1]) {
        const int key = keys[p];
        keys[p] = keys[p + 1], keys[p + 1] = key;
        atomicAdd(moved, 1);
    }
}
int main() {
    int values[300], *keys, *moved, count;
    for (int i = 0; i < 300; i++) values[i] = -i;
    cudaMalloc(&keys, sizeof values), cudaMalloc(&moved, 4);
    cudaMemcpy(keys, values, sizeof values, cudaMemcpyHostToDevice);
    for (int pass = 0, quiet = 0; quiet < 2; pass++, quiet = count ? 0 : quiet + 1) {
        cudaMemset(moved, 0, 4);
        exchange<<<1, 150>>>(keys, 300, pass % 2, moved);
        cudaMemcpy(&count, moved, 4, cudaMemcpyDeviceToHost);
    }
    cudaMemcpy(values, keys, sizeof values, cudaMemcpyDeviceToHost);
}
