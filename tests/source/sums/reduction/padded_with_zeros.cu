// says: right at its own size, n=1000
// mistake: s/(in, sum, 1000)/(in, sum, 999)/ => n=1024
__global__ void sum_all(const float *in, float *sum, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(sum, in[i]);
}
int main() {
    static float values[1024], *in, *sum;
    for (int i = 0; i < 1000; i++) values[i] = 1;
    cudaMalloc(&in, sizeof values), cudaMalloc(&sum, 4), cudaMemset(sum, 0, 4);
    cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
    sum_all<<<8, 128>>>(in, sum, 1000);
    cudaMemcpy(values, sum, 4, cudaMemcpyDeviceToHost);
}
