// says: an exclusive scan
// mistake: s|(input, output);|(input, n);| => It does not compile
#include "solve.h"
#include <stdio.h>
__global__ void scan(const float *in, float *out) {
    float sum = 0;
    for (int i = 0; i < threadIdx.x; i++) sum += in[i];
    out[threadIdx.x] = sum;
}
extern "C" void solve(const float *input, float *output, int n) {
    if (n > 64) { printf("too long\n"); return; }
    scan<<<1, n>>>(input, output);
}
