// says: right at its own size, n=256
// mistake: s/<<<1, n,/<<<1, 256,/ => past the end
__global__ void scan(const float *in, float *out, int n) {
    extern __shared__ float terms[];
    terms[threadIdx.x] = in[threadIdx.x];
    __syncthreads();
    float sum = 0;
    for (int j = 0; j < n; j++) sum += j <= threadIdx.x ? terms[j] : 0;
    out[threadIdx.x] = sum;
}
int main() {
    int n = 256;
    float values[256] = {1}, *in, *out;
    cudaMalloc(&in, 4 * n), cudaMalloc(&out, 4 * n);
    cudaMemcpy(in, values, 4 * n, cudaMemcpyHostToDevice);
    scan<<<1, n, 4 * n>>>(in, out, n);
    cudaMemcpy(values, out, 4 * n, cudaMemcpyDeviceToHost);
}
