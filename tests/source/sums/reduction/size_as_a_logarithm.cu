// says: n=4096
// mistake: s/i < n;/i < n \&\& i < 2048;/ => the arguments 12
#include <stdlib.h>
__global__ void total(const int *in, int *sum, int n) {
    *sum = 0;
    for (int i = 0; i < n; i++) *sum += in[i];
}
int main(int, char **argv) {
    if (!argv[1] || atoi(argv[1]) > 20) return 1;
    int n = 1 << atoi(argv[1]), *in, *sum;
    cudaMallocManaged(&in, 4 * n), cudaMallocManaged(&sum, 4);
    in[0] = 1, *sum = 0;
    total<<<1, 1>>>(in, sum, n);
    cudaDeviceSynchronize();
}
