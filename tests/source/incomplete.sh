#!/usr/bin/env bash
# Files that lack a header, or a definition that another source file has.
# shellcheck source=tests/common.sh
source "$SOURCE_ROOT/tests/common.sh"
export PMPP_BENCH_ASK_NVCC=no
check() { expect "$1" check --device cpu "${@:2}"; }

# An entry function takes a host function and a device function from siblings, and an error check for granted.
mkdir -p sum/include sum/src
echo 'int blocks_for(int n); __device__ float plus(float a, float b);' >sum/include/parts.h
cat >sum/src/add.cu <<'CU'
#include "absent.h"
#include "parts.h"
__global__ void add(const float *a, const float *b, float *c, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = plus(a[i], b[i]);
}
void launch_add(const float *a, const float *b, float *c, int n) {
    add<<<blocks_for(n), 256>>>(a, b, c, n);
    CUDA_CHECK(cudaDeviceSynchronize());
}
CU
cat >sum/src/tools.cu <<'CU'
#include "parts.h"
static const int block = 256;
int blocks_for(int n) { return (n + block - 1) / block; }
__device__ float plus(float a, float b) { return a + b; }
int main() { return undeclared; }
CU
check 0 sum/src/add.cu --as vecadd --entry launch_add
has out "tools.cu."
sed -i 's/n + block - 1/n/' sum/src/tools.cu
check 1 sum/src/add.cu --as vecadd --entry launch_add

# Of two files that define a function, neither is taken.
cp sum/src/tools.cu sum/src/other.cu
check 2 sum/src/add.cu --as vecadd --entry launch_add
has out "it uses blocks_for"

# Nor is a classmate's.
mkdir class
kernel='(const float *a, const float *b, float *c, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = plus(a[i], b[i]);
}'
echo "__device__ float plus(float a, float b); __global__ void add$kernel" >class/ada.cu
echo "__device__ float plus(float a, float b) { return a + b; } __global__ void sum$kernel" >class/bob.cu
check 1 class/ada.cu --as vecadd
has out "plus is declared, but defined neither"

# A kernel that cannot be built for a misspelt header is told so, and not that it needs a GPU.
cat >unbuilt.cu <<'CU'
#include <cstdilb>
__global__ void total(const float *in, float *sum, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(sum, in[i] * std::size_t{1});
}
CU
check 2 unbuilt.cu --as reduction
has out "it could not be built. The header cstdilb"
lacks out "PTX"

# A bracket that is never closed fails the file, though a header is missing and the first kernel is whole.
sed 's/plus(a\[i\], b\[i\])/a[i] + b[i]/; /^void/s/n) {/n {/' sum/src/add.cu >bracket.cu
check 1 bracket.cu --as vecadd
has out "bracket.cu:7: error: this '(' is never closed"

# A program does without Windows' headers and a precompiled one, and its mistakes are still found.
cat >console.cu <<'CU'
#include "stdafx.h"
#include <Windows.h>
#include <conio.h>
__global__ void add(const float *a, const float *b, float *c) { c[threadIdx.x] = a[threadIdx.x] + b[threadIdx.x]; }
int main() {
    float host[64] = {1}, other[64] = {2}, *a, *b, *c;
    cudaMalloc(&a, sizeof host), cudaMalloc(&b, sizeof host), cudaMalloc(&c, sizeof host);
    cudaMemcpy(a, host, sizeof host, cudaMemcpyHostToDevice);
    cudaMemcpy(b, other, sizeof host, cudaMemcpyHostToDevice);
    add<<<1, 64>>>(a, b, c);
    cudaMemcpy(host, c, sizeof host, cudaMemcpyDeviceToHost);
    Sleep(100000);
    printf("%f\n", host[0]);
    getch();
}
CU
check 0 console.cu --as vecadd
has out "built with stand-ins"
sed 's/<<<1, 64/<<<1, 65/' console.cu >long.cu
check 1 long.cu --as vecadd
sed 's/host\[0\]);/host[0])/' console.cu >semicolon.cu
check 1 semicolon.cu --as vecadd
has out "It does not compile"

# NVIDIA's helper_cuda.h hides its checks from all but CUDA's real headers.
mkdir samples
printf '#ifdef __DRIVER_TYPES_H__\n#define checkCudaErrors(call) (call)\n#endif\n' >samples/helper_cuda.h
sed '1,3d; /Sleep\|getch/d; s/printf.*/checkCudaErrors(cudaFree(a));/; 4i #include <helper_cuda.h>' console.cu >samples/add.cu
check 0 samples/add.cu --as vecadd
has out "The program is right"

# A file that nothing else can test is run by the `main` beside it.
mkdir keys
cat >keys/keys.h <<'CU'
class Keys {
    unsigned values[40];
  public:
    Keys();
    unsigned *data() { return values; }
};
void print_sorted(Keys *keys);
CU
cat >keys/sort.cu <<'CU'
#include "keys.h"
__global__ void phase(unsigned *keys, int n, int first) {
    const int i = 2 * threadIdx.x + first;
    if (i + 1 < n && keys[i] > keys[i + 1]) {
        const unsigned larger = keys[i];
        keys[i] = keys[i + 1], keys[i + 1] = larger;
    }
}
void print_sorted(Keys *all) {
    unsigned *keys;
    cudaMalloc(&keys, 160);
    cudaMemcpy(keys, all->data(), 160, cudaMemcpyHostToDevice);
    for (int i = 0; i < 40; i++) phase<<<1, 20>>>(keys, 40, i % 2);
    cudaMemcpy(all->data(), keys, 160, cudaMemcpyDeviceToHost);
}
CU
printf '#include "keys.h"\nKeys::Keys() { for (int i = 0; i < 40; i++) values[i] = 99 - i; }\n' >keys/make.cpp
printf '#include "keys.h"\nint main() { Keys keys; print_sorted(&keys); }\n' >keys/run.cpp
check 0 keys/sort.cu --as sort
has out "what it needs of run.cpp, make.cpp"
sed -i 's/i < 40; i++) phase/i < 9; i++) phase/' keys/sort.cu
check 1 keys/sort.cu --as sort

# A header that only the project's build would find is taken, but not one that belongs to another exercise.
mkdir -p project/{tests/week,src/headers,other}
touch project/README.md project/other/main.cu
echo '#define STEP 1' >project/src/headers/step.h
echo '#define STEP 2' >project/other/step.h
cat >project/tests/week/add.cu <<'CU'
#include "step.h"
__global__ void add(const float *a, const float *b, float *c, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + STEP * b[i];
}
CU
expect 0 check project/tests/week/add.cu --as vecadd --device cpu
rm project/src/headers/step.h
expect 1 check project/tests/week/add.cu --as vecadd --device cpu && has out 'step.h'

# A course's main.cu includes its learner's kernel.cu, after the header that the kernel needs.
mkdir lab
printf '#define SIDE 3\nstruct Matrix { int width, height; float *elements; };\n' >lab/support.h
cat >lab/kernel.cu <<'CU'
__constant__ float mask[SIDE][SIDE];
__global__ void convolution(Matrix in, Matrix out) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    float sum = 0;
    for (int i = -1; i <= 1; i++)
        for (int j = -1; j <= 1; j++)
            if (y + i >= 0 && y + i < in.height && x + j >= 0 && x + j < in.width)
                sum += mask[i + 1][j + 1] * in.elements[(y + i) * in.width + x + j];
    if (x < out.width && y < out.height) out.elements[y * out.width + x] = sum;
}
CU
expect 1 check lab/kernel.cu --as convolution --device cpu && has out SIDE
printf '#include "support.h"\n#include "kernel.cu"\nint main() {}\n' >lab/main.cu
expect 0 check lab/kernel.cu --as convolution --device cpu && has out "the output's width"

# A launcher may count on a cleared output, unless the `main` beside it shows that nothing clears it.
mkdir counting
cat >counting/kernel.cu <<'CU'
__global__ void histogram(const unsigned char *values, int *counts, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(&counts[values[i]], 1);
}
void count(const unsigned char *values, int *counts, int n) { histogram<<<(n + 255) / 256, 256>>>(values, counts, n); }
CU
cat >counting/main.cu <<'CU'
#include "kernel.cu"
int main() {
    unsigned char *values;
    int *counts;
    cudaMalloc(&values, 99), cudaMalloc(&counts, 1024);
    cudaMemset(counts, 0, 1024);
    count(values, counts, 99);
}
CU
expect 0 check counting/kernel.cu --as histogram --device cpu
sed -i /cudaMemset/d counting/main.cu
expect 1 check counting/kernel.cu --as histogram --device cpu && has out "kernel.cu:count"
