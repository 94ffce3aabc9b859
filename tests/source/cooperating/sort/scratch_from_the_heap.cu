// mistake: s/ delete\[\] copy;/ delete[] copy; keys[0] = threadIdx.x;/ => race
__global__ void sort(int *keys, int n) {
    int *copy = new int[n], rank = 0;
    for (int i = 0; i < n; i++) copy[i] = keys[i];
    const int mine = copy[threadIdx.x];
    for (int i = 0; i < n; i++) rank += copy[i] < mine || (copy[i] == mine && i < threadIdx.x);
    delete[] copy;
    __syncthreads();
    keys[rank] = mine;
}
int main() {
    int values[12] = {3, 1, 2}, *keys;
    cudaMalloc(&keys, sizeof values), cudaMemcpy(keys, values, sizeof values, cudaMemcpyHostToDevice);
    sort<<<1, 12>>>(keys, 12);
    cudaMemcpy(values, keys, sizeof values, cudaMemcpyDeviceToHost);
}
