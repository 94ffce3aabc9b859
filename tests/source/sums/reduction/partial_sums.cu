// says: each section of 128 alone
__global__ void sum(const float *in, float *out, int n) {
    __shared__ float s[128];
    int t = threadIdx.x, i = blockIdx.x * 128 + t;
    s[t] = i < n ? in[i] : 0;
    for (int d = 64; d > 0; d /= 2) { __syncthreads(); if (t < d) s[t] += s[t + d]; }
    if (t == 0) out[blockIdx.x] = s[0];
}
