// says: Kernel: convolve_plain
// mistake: 0,/k <= 2/s//k < 2/ => Kernel: convolve_plain
#include <driver_functions.h>
__global__ void convolve_plain(const float *in, const float *mask, float *out, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int k = -2; k <= 2; k++) sum += i + k >= 0 && i + k < n ? in[i + k] * mask[k + 2] : 0;
    if (i < n) out[i] = sum;
}
__global__ void convolve_again(const float* in, const float* mask, float* out, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int k = 0; k < 5; k++) sum += i + k >= 2 && i + k < n + 2 ? in[i + k - 2] * mask[k] : 0;
    if (i < n) out[i] = sum;
}
int main() {
    static float values[100], filter[5], *in, *mask, *out;
    cudaMalloc(&in, sizeof values), cudaMalloc(&mask, sizeof filter), cudaMalloc(&out, sizeof values);
    cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice), cudaMemcpy(mask, filter, sizeof filter, cudaMemcpyHostToDevice);
    convolve_plain<<<2, 64>>>(in, mask, out, 100);
    convolve_again<<<2, 64>>>(in, mask, out, 100);
    cudaMemcpy(values, out, sizeof values, cudaMemcpyDeviceToHost);
}
