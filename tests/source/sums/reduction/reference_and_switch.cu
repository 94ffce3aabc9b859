// says: total=sum (in host memory), exclude_last=0, iterations=1
// says: up to 16777216 only, as its grid is worked out in `float`
// mistake: s/ceil(n \/ 2048.0f)/n \/ 2048/
__global__ void sum_runs(const float *in, float *sum, int n) {
    float own = 0;
    for (int i = 2048 * blockIdx.x; i < 2048 * blockIdx.x + 2048 && i < n; i++) own += in[i];
    atomicAdd(sum, own);
}
void sum_on_gpu(const float *in, const int &n, float &total, bool exclude_last, int iterations) {
    float *sum;
    cudaMalloc(&sum, sizeof total);
    for (int i = 0; i < iterations; i++) {
        cudaMemset(sum, 0, sizeof total);
        sum_runs<<<ceil(n / 2048.0f), 1>>>(in, sum, n - exclude_last);
    }
    cudaMemcpy(&total, sum, sizeof total, cudaMemcpyDeviceToHost);
    cudaFree(sum);
}
