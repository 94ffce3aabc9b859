// says: It leaves a partial sum for each block
// mistake: s/sums, 4 \* sizeof/sums, 2 * sizeof/
__global__ void add_runs(const double *in, double *sums, int run) {
    double sum = 0;
    for (int i = 0; i < run; i++) sum += in[blockIdx.x * run + i];
    sums[blockIdx.x] = sum;
}
int main() {
    static double values[1024], partial[8], total, *in, *sums;
    cudaMalloc(&in, sizeof values), cudaMalloc(&sums, sizeof partial);
    cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
    add_runs<<<4, 1>>>(in, sums, 256);
    cudaMemcpy(partial, sums, 4 * sizeof(double), cudaMemcpyDeviceToHost);
    for (int i = 0; i < 4; i++) total += partial[i];
}
