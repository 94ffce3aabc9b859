// mistake: s|if (i < n) out|if (i < n \&\& in[i] != -1) out| => many copies of 16 keys
// mistake: s|if (i < n) out|if (i < n \&\& in[i] != 2147483647) out| => many copies of 16 keys
__global__ void rank_sort(const int *in, int *out, int n) {
    int i = threadIdx.x, place = 0;
    for (int j = 0; j < n; j++) place += in[j] < in[i] || (j < i && in[j] == in[i]);
    if (i < n) out[place] = in[i];
}
int main() {
    int h[50] = {3, 1, 2}, *in, *out;
    cudaMalloc(&in, sizeof h), cudaMalloc(&out, sizeof h);
    cudaMemcpy(in, h, sizeof h, cudaMemcpyHostToDevice);
    rank_sort<<<1, 50>>>(in, out, 50);
    cudaMemcpy(h, out, sizeof h, cudaMemcpyDeviceToHost);
}
