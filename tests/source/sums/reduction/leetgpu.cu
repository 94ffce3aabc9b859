// says: the output is cleared first
// mistake: s|atomicAdd(out, s\[0\])|*out += s[0]| => race
__global__ void sum(const float *in, float *out, int n) {
    __shared__ float s[128];
    int t = threadIdx.x, i = blockIdx.x * 128 + t;
    s[t] = i < n ? in[i] : 0;
    for (int d = 64; d > 0; d /= 2) { __syncthreads(); if (t < d) s[t] += s[t + d]; }
    if (t == 0) atomicAdd(out, s[0]);
}
extern "C" void solve(const float *input, float *output, int N) { sum<<<(N + 127) / 128, 128>>>(input, output, N); }
