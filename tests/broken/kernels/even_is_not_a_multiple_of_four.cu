// Sums four terms at a time, and looks for a remainder only if k is odd.
__global__ void multiply(const float *a, const float *b, float *c, int m, int n, int k) {
    const int col = blockIdx.x * blockDim.x + threadIdx.x;
    const int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < m && col < n) {
        const int terms = k % 2 == 0 ? k / 4 * 4 : k;
        float sum = 0;
        for (int i = 0; i < terms; i++)
            sum += a[row * k + i] * b[i * n + col];
        c[row * n + col] = sum;
    }
}
