// says: right at its own size, n=4096
// mistake: s|>>>(d_partial, d_sum|>>>(d_in, d_sum| => It gives the sum of values 0 to 31 alone
__global__ void sum(const float *in, float *out, int n) {
    __shared__ float s[128];
    int t = threadIdx.x, i = blockIdx.x * 128 + t;
    s[t] = i < n ? in[i] : 0;
    for (int d = 64; d > 0; d /= 2) { __syncthreads(); if (t < d) s[t] += s[t + d]; }
    if (t == 0) out[blockIdx.x] = s[0];
}
int main() {
    static float values[4096], total, *d_in, *d_partial, *d_sum;
    cudaMalloc(&d_in, sizeof values), cudaMalloc(&d_partial, 32 * sizeof(float)), cudaMalloc(&d_sum, sizeof total);
    cudaMemcpy(d_in, values, sizeof values, cudaMemcpyHostToDevice);
    sum<<<32, 128>>>(d_in, d_partial, 4096);
    sum<<<1, 128>>>(d_partial, d_sum, 32);
    cudaMemcpy(&total, d_sum, sizeof total, cudaMemcpyDeviceToHost);
}
