// says: a multiple of 64 only
// mistake: s|blocks = 8|blocks = (512 + 63) / 64| => past the end
template <int BLOCK>
__global__ void sum_blocks(const float *in, float *sum, int n) {
    atomicAdd(sum, in[blockIdx.x * BLOCK + threadIdx.x]);
}

int main() {
    float values[512], total, *in, *sum;
    for (float &value : values) value = 1;
    cudaMalloc(&in, sizeof values), cudaMalloc(&sum, sizeof total);
    cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
    cudaMemset(sum, 0, sizeof total);
    const int blocks = 8;
    const dim3 grid(blocks, 1);
    sum_blocks<64><<<grid, 64>>>(in, sum, 512);
    cudaMemcpy(&total, sum, sizeof total, cudaMemcpyDeviceToHost);
}
