// says: a multiple of 64 only
// mistake: s|<<<8, 64>>>|<<<(512 + 63) / 64, 64>>>| => past the end
__global__ void sum_blocks(const float *in, float *sum, int n) {
    atomicAdd(sum, in[blockIdx.x * blockDim.x + threadIdx.x]);
}

int main() {
    float values[512], total, *in, *sum;
    for (float &value : values) value = 1;
    cudaMalloc(&in, sizeof values), cudaMalloc(&sum, sizeof total);
    cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
    cudaMemset(sum, 0, sizeof total);
    sum_blocks<<<8, 64>>>(in, sum, 512);
    cudaMemcpy(&total, sum, sizeof total, cudaMemcpyDeviceToHost);
}
