// says: It uses __shfl_down
// says: They add up to the answer
// mistake: s/offset = 16/offset = 8/
__global__ void sum_warps(const float *in, float *sums, int n) {
    const int i = blockIdx.x * 32 + threadIdx.x;
    float sum = i < n ? in[i] : 0;
    for (int offset = 16; offset > 0; offset /= 2) sum += __shfl_down(sum, offset);
    if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

int main() {
    float values[250] = {}, *in, *sums;
    for (float &value : values) value = 1;
    cudaMalloc(&in, sizeof values), cudaMalloc(&sums, 8 * sizeof(float));
    cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
    sum_warps<<<8, 32>>>(in, sums, 250);
    cudaDeviceSynchronize();
}
