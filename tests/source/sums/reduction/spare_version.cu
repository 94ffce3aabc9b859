// says: The program is right
// mistake: s|total += in\[i\]|total = in[i]|; s|sum_alone(const float \*in|sum_alone(float* __restrict__ in|
// mistake: s|for (int i = 0; i < 64; i++) h\[i\] = 1;|h[0] = 1;| => never set
#include <stdlib.h>
__global__ void sum_alone(const float *in, float *out, int n) {
    if (threadIdx.x > 0) return;
    float total = 0;
    for (int i = 0; i < n; i++) total += in[i];
    *out = total;
}
template <int THREADS> __global__ void sum_tree(const float *in, float *out, int n) {
    __shared__ float part[THREADS];
    int t = threadIdx.x;
    part[t] = t < n ? in[t] : 0;
    for (int stride = THREADS / 2; stride > 0; stride /= 2) {
        __syncthreads();
        if (t < stride) part[t] += part[t + stride];
    }
    if (t == 0) *out = part[0];
}
int main() {
    float *h = (float *)malloc(64 * sizeof(float)), *in, *out;
    for (int i = 0; i < 64; i++) h[i] = 1;
    cudaMalloc(&in, 64 * sizeof(float));
    cudaMalloc(&out, sizeof(float));
    cudaMemcpy(in, h, 64 * sizeof(float), cudaMemcpyHostToDevice);
    sum_tree<64><<<1, 64>>>(in, out, 64);
    cudaMemcpy(h, out, sizeof(float), cudaMemcpyDeviceToHost);
}
