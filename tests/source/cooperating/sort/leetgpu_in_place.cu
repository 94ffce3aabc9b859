// says: It was not tried at a million elements
// says: data=input and then output
__global__ void merge_runs(const float *in, float *out, int n, int run) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, other = (i / run ^ 1) * run, low = min(other, n), high = min(other + run, n), first = low;
    if (i >= n) return;
    while (low < high) {
        int middle = (low + high) / 2;
        if (other < i ? in[middle] <= in[i] : in[middle] < in[i]) low = middle + 1; else high = middle;
    }
    out[i / run / 2 * 2 * run + i % run + low - first] = in[i];
}
extern "C" void solve(float *data, int N) {
    float *spare;
    cudaMalloc(&spare, N * sizeof(float));
    for (int run = 1; run < N; run *= 2) {
        merge_runs<<<(N + 255) / 256, 256>>>(data, spare, N, run);
        cudaMemcpy(data, spare, N * sizeof(float), cudaMemcpyDeviceToDevice);
    }
    cudaFree(spare);
}
