// says: stand-ins
// mistake: s/<<<blocks, 64>>>/<<<1, 64>>>/ => are wrong|is wrong|never written
// mistake: s/<<<blocks, 64>>>/<<<blockCount, 64>>>/ => It does not compile
// mistake: $s/$/ ~/ => It does not compile
#include <helper_cuda.h>
#include <wb.h>
__global__ void scan(const float *in, float *out, float *totals, int n) {
    int first = blockIdx.x * 64, i = first + threadIdx.x;
    float sum = 0;
    for (int j = first; j <= i && j < n; j++) sum += in[j];
    if (i < n) out[i] = sum;
    if (threadIdx.x == 63) totals[blockIdx.x] = sum;
}
int main(int argc, char **argv) {
    int n;
    float *values = (float *)wbImport(wbArg_getInputFile(wbArg_read(argc, argv), 0), &n), *in, *out, *d_totals, totals[64];
    wbLog(TRACE, "The length is ", n);
    const int blocks = n / 64 + 1;
    if (blocks > 64) return 1;
    cudaMalloc(&in, 4 * n), cudaMalloc(&out, 4 * n), cudaMalloc(&d_totals, 4 * blocks);
    checkCudaErrors(cudaMemcpy(in, values, 4 * n, cudaMemcpyHostToDevice));
    scan<<<blocks, 64>>>(in, out, d_totals, n);
    cudaMemcpy(values, out, 4 * n, cudaMemcpyDeviceToHost), cudaMemcpy(totals, d_totals, 4 * blocks, cudaMemcpyDeviceToHost);
    for (int b = 1; b < blocks; b++) totals[b] += totals[b - 1];
    for (int i = 64; i < n; i++) values[i] += totals[i / 64 - 1];
}
