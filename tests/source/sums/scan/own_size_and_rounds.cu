// says: the first round of them was judged
// says: n = 96 only, which it reads as a constant
// mistake: s/int i = 0; i <= last/int i = 1; i <= last/
#define LENGTH 96
__global__ void scan(const int *in, int *out) {
    const int index = blockIdx.x * blockDim.x + threadIdx.x, last = index < LENGTH ? index : LENGTH - 1;
    int sum = 0;
    for (int i = 0; i <= last; i++) sum += in[i];
    out[index] = sum;
}
int main() {
    int *in, *out;
    cudaMallocManaged(&in, LENGTH * sizeof(int)), cudaMallocManaged(&out, LENGTH * sizeof(int));
    for (int round = 0; round < 3; round++) {
        for (int i = 0; i < LENGTH; i++) in[i] = 1;
        scan<<<LENGTH / 32, 32>>>(in, out);
        cudaDeviceSynchronize();
    }
}
