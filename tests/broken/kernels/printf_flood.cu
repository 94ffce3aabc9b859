// Every thread prints, over and over.
#include <stdio.h>

__global__ void add(const float *a, const float *b, float *c, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    for (int line = 0; line < 100; line++)
        printf("thread %d is at line %d\n", i, line);
    if (i < n)
        c[i] = a[i] + b[i];
}
