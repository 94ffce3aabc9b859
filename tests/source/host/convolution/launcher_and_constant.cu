// says: Entry: convolve
// mistake: s|(n + 31) / 32|(n + 63) / 64| => height=1
// mistake: s|return 5;|return taps;| => It does not compile
__constant__ float F[5];
__global__ void conv1d(const float *in, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int j = max(i - 2, 0); j <= min(i + 2, n - 1); j++) sum += in[j] * F[j - i + 2];
    if (i < n) out[i] = sum;
}
void convolve(const float *in, float *out, int n) { conv1d<<<(n + 31) / 32, 32>>>(in, out, n); }
int unused() { return 5; }
