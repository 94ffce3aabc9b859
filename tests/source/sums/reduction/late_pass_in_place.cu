// says: it returns the answer
// mistake: s/from == first ? second : first/n <= 2048 \&\& from == first ? second : first/ => a race on
typedef float real;
__global__ void add_runs(const real *in, real *out, int n) {
    const int run = blockIdx.x;
    real sum = 0;
    for (int i = 2048 * run; i < 2048 * run + 2048 && i < n; i++) sum += in[i];
    out[run] = sum;
}
real sum_in_passes(const real *values, int n) {
    real *first, *second, sum;
    cudaMalloc(&first, (n / 2048 + 1) * sizeof(real)), cudaMalloc(&second, (n / 2048 + 1) * sizeof(real));
    const real *from = values;
    do {
        real *to = from == first ? second : first;
        add_runs<<<(n + 2047) / 2048, 1>>>(from, to, n);
        from = to, n = (n + 2047) / 2048;
    } while (n > 1);
    cudaMemcpy(&sum, from, sizeof sum, cudaMemcpyDeviceToHost);
    cudaFree(first), cudaFree(second);
    return sum;
}
