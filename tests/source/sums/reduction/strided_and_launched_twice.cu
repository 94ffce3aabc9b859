// says: It leaves a partial sum for each block
// mistake: s/own += in/own = in/ => Kernel: sum_strided
__global__ void sum_strided(const float *in, float *out, int n) {
    __shared__ float sums[64];
    float own = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) own += in[i];
    sums[threadIdx.x] = own;
    __syncthreads();
    for (int i = 1; i < 64 && threadIdx.x == 0; i++) own += sums[i];
    if (threadIdx.x == 0) out[blockIdx.x] = own;
}
int main() {
    static float values[1024], total, *in, *partial, *sum;
    cudaMalloc(&in, sizeof values), cudaMalloc(&partial, 16 * sizeof(float)), cudaMalloc(&sum, sizeof total);
    cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
    sum_strided<<<16, 64>>>(in, partial, 1024);
    sum_strided<<<1, 64>>>(partial, sum, 16);
    cudaMemcpy(&total, sum, sizeof total, cudaMemcpyDeviceToHost);
}
