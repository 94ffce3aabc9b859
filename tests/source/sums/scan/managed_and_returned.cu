// says: output=output (in managed memory)
// says: values=input (in host memory); it returns the answer
// mistake: s/(sums, sums + n)/(sums, sums + n - 1)/ => never written
// mistake: s/output\[i \/ 64 \* 64 - 1\]/output[63]/ => is right but for its offset
#include <vector>
__global__ void scan_runs(const float *in, float *out, int n, int run) {
    float sum = 0;
    for (int i = run * blockIdx.x; i < run * blockIdx.x + run && i < n; i++) out[i] = sum += in[i];
}
void scan_and_join(const float *input, float *output, int n) {
    scan_runs<<<(n + 63) / 64, 1>>>(input, output, n, 64);
    cudaDeviceSynchronize();
    for (int i = 64; i < n; i++) output[i] += output[i / 64 * 64 - 1];
}
std::vector<float> scan_of(const std::vector<float> &values) {
    const int n = values.size();
    float *sums;
    cudaMallocManaged(&sums, n * sizeof(float));
    cudaMemcpy(sums, values.data(), n * sizeof(float), cudaMemcpyHostToDevice);
    scan_runs<<<1, 1>>>(sums, sums, n, n);
    cudaDeviceSynchronize();
    std::vector<float> result(sums, sums + n);
    cudaFree(sums);
    return result;
}
