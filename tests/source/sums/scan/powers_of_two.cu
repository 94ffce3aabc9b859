// says: one block, with n = 64 only
__global__ void scan(const float *in, float *out, int n) {
    __shared__ float s[64];
    int t = threadIdx.x, step = 1;
    s[t] = in[t];
    for (int left = n / 2; left > 0; left /= 2, step *= 2) {
        __syncthreads();
        float before = t >= step ? s[t - step] : 0;
        __syncthreads();
        s[t] += before;
    }
    out[t] = s[t];
}
