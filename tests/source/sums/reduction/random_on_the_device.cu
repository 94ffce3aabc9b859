// says: right at its own size, n=100
// says: only returns an error
// mistake: s/i < 100/i < 99/ => are wrong|is wrong
#include <curand.h>
__device__ float total;
__global__ void sum_up(const float *in, float *sum) {
    for (int i = 0; i < 100; i++) total += in[i];
    *sum = total;
}
int main() {
    float *in, *d_sum, sum = 0;
    curandGenerator_t generator;
    cudaMalloc(&in, 400), cudaMalloc(&d_sum, 4);
    curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT);
    curandGenerateUniform(generator, in, 100);
    cudaMemcpyToSymbol(total, &sum, 4);
    sum_up<<<1, 1>>>(in, d_sum);
    cudaMemcpy(&sum, d_sum, 4, cudaMemcpyDeviceToHost);
    cudaFree(&total);
}
