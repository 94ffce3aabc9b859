// says: N=width - 2 * radius
// says: It needs what lies under #ifdef GPU
// mistake: s/out\[i\] = sum;/out[i] = \\ sum;/ => It does not compile
#ifdef GPU
#define LAST_TAP (K - 1)
#endif

__global__ void convolve(const float *in_padded, const float *mask, float *out, int N, int K) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= N) return;
    float sum = 0;
    for (int j = 0; j < K; j++) sum += in_padded[i + LAST_TAP - j] * mask[LAST_TAP - j];
    out[i] = sum;
}
