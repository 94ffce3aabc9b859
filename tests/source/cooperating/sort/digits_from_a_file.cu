// says: no larger than its own
// says: in place of a file that is not there
// mistake: s/largest \/ unit > 0/largest \/ unit > 9/ => out of order
#include <stdio.h>
__global__ void by_digit(const int *in, int *out, int n, int unit) {
    int i = blockIdx.x, digit = in[i] / unit % 10, place = 0;
    for (int j = 0; j < n; j++) place += in[j] / unit % 10 < digit + (j < i);
    out[place] = in[i];
}
int main() {
    FILE *file = fopen("keys.txt", "r");
    int n, keys[300], largest = 0, *in, *out;
    if (!file || fscanf(file, "%d", &n) != 1 || n > 300) return 1;
    for (int i = 0; i < n; i++) fscanf(file, "%d", &keys[i]), largest = max(largest, keys[i]);
    cudaMalloc(&in, 4 * n), cudaMalloc(&out, 4 * n);
    cudaMemcpy(in, keys, 4 * n, cudaMemcpyHostToDevice);
    for (int unit = 1; largest / unit > 0; unit *= 10) {
        by_digit<<<n, 1>>>(in, out, n, unit);
        cudaMemcpy(in, out, 4 * n, cudaMemcpyDeviceToDevice);
    }
    cudaMemcpy(keys, in, 4 * n, cudaMemcpyDeviceToHost);
}
