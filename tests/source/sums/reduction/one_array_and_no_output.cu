// says: values=input (in host memory) and then, in its first element, the answer
// also: s/cudaMemcpy(values, sum, 4,/cudaMemcpy(\&printed, sum, 4,/
__global__ void sum_all(const float *in, float *sum, int n) {
    float own = 0;
    for (int i = 512 * blockIdx.x; i < 512 * blockIdx.x + 512 && i < n; i++) own += in[i];
    atomicAdd(sum, own);
}
void run_sum(float *values, int n) {
    float *in, *sum, printed;
    cudaMalloc(&in, 4 * n), cudaMalloc(&sum, 4), cudaMemset(sum, 0, 4);
    cudaMemcpy(in, values, 4 * n, cudaMemcpyHostToDevice);
    sum_all<<<(n + 511) / 512, 1>>>(in, sum, n);
    cudaMemcpy(values, sum, 4, cudaMemcpyDeviceToHost);
    cudaFree(in), cudaFree(sum);
}
