// says: count=n, sum=c, a=a, b=b
// mistake: s/i < count/i <= count/
// mistake: s/blockIdx.x \* blockDim.x/blockIdx.x/
// mistake: s/blockIdx.x \* blockDim.x + //
#include "course_helpers.h"
#include <cstdlib>
#include <iostream>
using namespace std;

static int announced = (abort(), 1); // loading this file whole would end the test

__global__ void fill(float *x, float value, int count) {
    x[min(count - 1, (int)threadIdx.x)] = value;
}

__global__ void vecAdd(size_t count, float *sum, float *a, float *b) {
    size_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        sum[i] = a[i] + b[i];
}

int main(int argc, char **argv) {
    size_t count = argc > 1 ? atoi(argv[1]) : 1000;
    float *a, *b, *sum;
    CHECK(cudaMalloc(&a, count * sizeof(float)));
    vecAdd << <(count + 127) / 128, 128 >> > (count, sum, a, b);
    cudaThreadSynchronize();
    cout << "done" << endl;
}
