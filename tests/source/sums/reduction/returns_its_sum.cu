// says: it returns the answer
// says: sum_optional launches a kernel that is still empty
// mistake: s/int i = 1; i < n; i++) values/int i = 0; i < n; i++) values/ => The sum of values
__global__ void copy_values(const float *from, float *to, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) to[i] = from[i];
}
__global__ void sum_kernel_optional(const float *in, float *sum, int n) {}
void sum_optional(const float *in, float *sum, int n) { sum_kernel_optional<<<1, 32>>>(in, sum, n); }
float sum_on_host(float *values, int n) {
    float *from, *to;
    cudaMalloc(&from, 4 * n), cudaMalloc(&to, 4 * n);
    cudaMemcpy(from, values, 4 * n, cudaMemcpyHostToDevice);
    copy_values<<<n / 256 + 1, 256>>>(from, to, n);
    cudaMemcpy(values, to, 4 * n, cudaMemcpyDeviceToHost);
    cudaFree(from), cudaFree(to);
    for (int i = 1; i < n; i++) values[0] += values[i];
    return values[0];
}
