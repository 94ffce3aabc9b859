// says: the output is cleared first
// mistake: /cudaMemset/d => --zero-output
__global__ void split_k(const float *a, const float *b, float *c, int m, int n, int k) {
    const int col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    float sum = 0;
    for (int i = blockIdx.z * 32; row < m && col < n && i < min(k, (int)blockIdx.z * 32 + 32); i++)
        sum += a[row * k + i] * b[i * n + col];
    if (row < m && col < n)
        atomicAdd(&c[row * n + col], sum);
}

void launch(const float *a, const float *b, float *c, int m, int n, int k) {
    cudaMemset(c, 0, m * n * sizeof(float));
    split_k<<<dim3((n + 15) / 16, (m + 15) / 16, (k + 31) / 32), dim3(16, 16)>>>(a, b, c, m, n, k);
}
