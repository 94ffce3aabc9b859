// mistake: s/ || (in\[i\] == key && i < threadIdx.x)// => elements are
__global__ void vectorKernel(const int *in, int *out, const int *length) {
    const int key = in[threadIdx.x];
    int place = 0;
    for (int i = 0; i < *length; i++) place += in[i] < key || (in[i] == key && i < threadIdx.x);
    out[place] = key;
}
int main() {
    int keys[7] = {5, 9, 3, 4, 8, 1, 2}, n = 7, *in, *out, *length;
    cudaMalloc(&in, sizeof keys), cudaMalloc(&out, sizeof keys), cudaMalloc(&length, sizeof n);
    cudaMemcpy(in, keys, sizeof keys, cudaMemcpyHostToDevice), cudaMemcpy(length, &n, sizeof n, cudaMemcpyHostToDevice);
    vectorKernel<<<1, 7>>>(in, out, length);
    cudaMemcpy(keys, out, sizeof keys, cudaMemcpyDeviceToHost);
}
