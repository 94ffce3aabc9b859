// Asserts what is not so.
#include <assert.h>

__global__ void add(const float *a, const float *b, float *c, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    assert(i != 3);
    if (i < n)
        c[i] = a[i] + b[i];
}
