// says: each section of 256 alone
#define THREADS 64
#define CFACTOR 4
__global__ void scan(const int *in, int *out, int n) {
    const int first = blockIdx.x * THREADS * CFACTOR;
    for (int i = first + threadIdx.x; i < n && i < first + THREADS * CFACTOR; i += THREADS) {
        int sum = 0;
        for (int j = first; j <= i; j++) sum += in[j];
        out[i] = sum;
    }
}
