// says: one block, with n = 64 only
__global__ void scan_halves(const float *in, float *out, int n) {
    extern __shared__ float copy[];
    const int first = threadIdx.x, second = first + n / 2;
    copy[first] = in[first], copy[second] = in[second];
    for (int step = n >> 1; step > 0; step >>= 1) __syncthreads();
    float sum = 0;
    for (int i = 0; i <= second; i++) {
        sum += copy[i];
        if (i == first || i == second) out[i] = sum;
    }
}

int main() {
    float values[64], *in, *out;
    for (float &value : values) value = 1;
    cudaMalloc(&in, sizeof values), cudaMalloc(&out, sizeof values);
    cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
    scan_halves<<<1, 32, sizeof values>>>(in, out, 64);
    cudaMemcpy(values, out, sizeof values, cudaMemcpyDeviceToHost);
}
