// mistake: s/i < t; i++/i < t - 1; i++/
__global__ void scan(const int *in, int *out) {
    const int t = threadIdx.x;
    for (int i = 0; i < t; i++) out[t] += in[i];
}
int main() {
    int host[8] = {1, 2, 3, 4, 5, 6, 7, 8}, *in, *out;
    cudaMalloc(&in, sizeof host), cudaMalloc(&out, sizeof host);
    cudaMemcpy(in, host, sizeof host, cudaMemcpyHostToDevice), cudaMemcpy(out, host, sizeof host, cudaMemcpyHostToDevice);
    scan<<<1, 8>>>(in, out);
    cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
}
