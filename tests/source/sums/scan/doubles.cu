// says: The program is right
// mistake: s|sizeof h, cudaMemcpyDeviceToHost|16 * sizeof(int), cudaMemcpyDeviceToHost| => copies back only 64 of the 128 bytes
__global__ void scan(const double *in, double *out) {
    double sum = 0;
    for (int i = 0; i <= threadIdx.x; i++) sum += in[i];
    out[threadIdx.x] = sum;
}
int main() {
    double h[16] = {1, 2, 3}, *in, *out;
    cudaMalloc(&in, sizeof h), cudaMalloc(&out, sizeof h);
    cudaMemcpy(in, h, sizeof h, cudaMemcpyHostToDevice);
    scan<<<1, 16>>>(in, out);
    cudaMemcpy(h, out, sizeof h, cudaMemcpyDeviceToHost);
}
