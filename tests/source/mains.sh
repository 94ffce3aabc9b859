#!/usr/bin/env bash
# Programs that are too large, that repeat themselves, or whose mistake lies in their host code.
# shellcheck source=tests/common.sh
source "$SOURCE_ROOT/tests/common.sh"
export PMPP_BENCH_ASK_NVCC=no
check() { expect "$1" check --device cpu "${@:2}"; }

# The header is found in the folder above. Each kernel is run ten times before the next is.
mkdir -p course/common course/week
echo '#define ROUNDS 10' >course/common/rounds.h
cat >course/week/sum.cu <<'CU'
#include <assert.h>
#include <common/rounds.h>
#include <stdio.h>
#define N (1 << 10)
template <typename T> __device__ void add(const int *in, int *sum) {
    T total = 0;
    for (int i = 0; i < N; i++) total += in[i];
    *sum = total;
}
__global__ void sum_first(const int *in, int *sum) { add<int>(in, sum); }
__global__ void sum_second(const int *in, int *sum) { add<long>(in, sum); }
int main() {
    int *in, *sum, total, ones[N];
    cudaMalloc(&in, sizeof ones), cudaMalloc(&sum, sizeof total);
    for (int i = 0; i < N; i++) ones[i] = 1;
    cudaMemcpy(in, ones, sizeof ones, cudaMemcpyHostToDevice);
    for (int round = 0; round < 2 * ROUNDS; round++) {
        if (round < ROUNDS) sum_first<<<1, 1>>>(in, sum);
        else sum_second<<<1, 1>>>(in, sum);
        cudaMemcpy(&total, sum, sizeof total, cudaMemcpyDeviceToHost);
    }
    assert(total == N);
}
CU
variant() { sed "$2" course/week/sum.cu >"course/week/$1.cu"; }
variant float 's/add<long>/add<float>/'
variant test 's/total == N/total == N + 1/'
variant index 's/i < N; i++) ones/i <= N; i++) ones/'
variant file 's/cudaMemcpy(in, ones,/if (cudaMemcpy(in, fopen("absent.ppm", "r") ? ones : NULL,/; s/HostToDevice);/HostToDevice)) return 1;/'
check 1 course/week --as reduction --out sums
verdict() { jq -r --arg name "$1" '.results[] | select(.variant == $name) | "\(.status): \(.reason)"' sums/results.json >out; }
holds sums/results.json '[.results[] | select(.source | endswith("/sum.cu")).status] - ["skipped"] | unique == ["ok"]'
verdict file.cu:main
[[ ! -s out ]] || die "a program was blamed for its missing file"
verdict float.cu:main && has out 'wrong: 1 of 1'
verdict test.cu:main && has out 'failed its assertion'
verdict index.cu:main && has out 'outside its array'

# A header's source file is joined to the program, and copies of CUDA's and standard headers are passed over.
mkdir -p joined/include
echo '#error not ours' | tee joined/include/{cuda_runtime,device_launch_parameters,stdlib}.h >/dev/null
echo 'int length(void);' >joined/include/sizes.h
echo 'int length(void) { return 40; }' >joined/include/sizes.cpp
cat >joined/add.cu <<'CU'
#include <cuda_runtime.h>
#include <stdlib.h>
#include "device_launch_parameters.h"
#include "sizes.h"
__global__ void add(const float *a, const float *b, float *c, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];
}
void count_up(float *values, int n) { for (int i = 0; i < n; i++) values[i] = i; }
void add_examples(float *a, float *b, float *c, int n) {
    count_up(a, n), count_up(b, n);
    float *on[3];
    for (float *&it : on) cudaMalloc(&it, 4 * n);
    cudaMemcpy(on[0], a, 4 * n, cudaMemcpyHostToDevice), cudaMemcpy(on[1], b, 4 * n, cudaMemcpyHostToDevice);
    add<<<n / 32 + 1, 32>>>(on[0], on[1], on[2], n);
    cudaMemcpy(c, on[2], 4 * n, cudaMemcpyDeviceToHost);
}
int main() {
    float a[40], b[40];
    float *c = (float *)malloc(sizeof a);
    add_examples(a, b, c, length());
    return c[1] != 2;
}
CU
# The launcher makes its own data, and so is no entry function.
check 0 joined/add.cu --as vecadd --size 100 && has out 'right at its own size, n=40' && has out 'was left out'
# A copy of CUDA's header in the current folder is passed over too.
(cd joined/include && check 0 ../add.cu --as vecadd --entry main)
sed 's/add_examples(a, b, c, length())/add_examples(a, b, a, 40)/' joined/add.cu >joined/unset.cu
check 1 joined/unset.cu --as vecadd --size 100 && has out 'unset.cu:22: ' && has out 'which nothing writes'

# A launcher may take vectors and a block, and report its time. This one's grid follows the wrong count.
cat >rows.cu <<'CU'
#include <vector>
__global__ void spmv(const int *offsets, const int *columns, const float *values, const float *x, float *y, int rows) {
    const int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows) return;
    y[row] = 0;
    for (int i = offsets[row]; i < offsets[row + 1]; i++) y[row] += values[i] * x[columns[i]];
}
template <typename T> T *upload(const std::vector<T> &host) {
    T *device;
    cudaMalloc(&device, host.size() * sizeof(T));
    cudaMemcpy(device, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice);
    return device;
}
void multiply(const std::vector<int> &offsets, const std::vector<int> &columns, const std::vector<float> &values,
              std::vector<float> x, std::vector<float> &y, int block_size, float *elapsed_ms) {
    float *result = upload(y);
    spmv<<<values.size() / block_size + 1, block_size>>>(upload(offsets), upload(columns), upload(values), upload(x), result, y.size());
    cudaMemcpy(y.data(), result, y.size() * sizeof(float), cudaMemcpyDeviceToHost);
    *elapsed_ms = 0;
}
CU
check 1 rows.cu --as spmv --entry multiply --size 100 && has out 'far fewer non-zeros'

# The first launch of these is cut short. A smaller copy of one is judged, and the other's later fault stands.
# The kernel sleeps, which nvcc would refuse, so that its time costs no work.
mkdir large
cat >large/right.cu <<'CU'
#include <unistd.h>
#define N (1 << 22)
__global__ void total(const float *in, float *sum, float delay) {
    if (delay > 0) usleep(delay);
    float own[256];
    for (int i = 0; i < 256; i++) own[i] = in[blockIdx.x * 256 + i] + (i > 0 ? own[i - 1] : 0);
    atomicAdd(sum, own[255]);
}
int main() {
    float *in, *sum;
    cudaMallocManaged(&in, N * sizeof(float)), cudaMallocManaged(&sum, sizeof(float));
    *sum = 0, in[0] = 1;
    total<<<N / 256, 1>>>(in, sum, N > 1 << 21 ? 5000 : 0);
    cudaDeviceSynchronize();
}
CU
sed 's|own\[255\]|own[255 + (delay < 0)]|; s|cudaDeviceS|total<<<1, 1>>>(in, sum, -1), &|' large/right.cu >large/overrun.cu
sed 's|#define N (1 << 22)|#define BLOCKS 16384\n#define N (BLOCKS * 256)|; s|N / 256, 1|BLOCKS, 1|' large/right.cu >large/grid.cu
check 1 large --as reduction --out sums
verdict overrun.cu:main && has out 'fault: In total' && has out 'index 256'
holds sums/results.json 'any(.results[]; .variant == "right.cu:main" and .status == "ok" and (.notes | contains("N=2097152")))'
holds sums/results.json 'any(.results[]; .variant == "grid.cu:main" and .status == "ok" and (.notes | contains("BLOCKS=8192")))'

# A program that is too large for the machine's memory is judged in a copy, where this one's race shows.
cat >huge.cu <<'CU'
#define N (1L << 34)
__global__ void total(const float *in, float *sum) { *sum += in[blockIdx.x * 256 + threadIdx.x]; }
int main() {
    float *in, *sum;
    cudaMallocManaged(&in, N * sizeof(float)), cudaMallocManaged(&sum, sizeof(float));
    *sum = 0, in[0] = 1;
    total<<<N / 256, 256>>>(in, sum);
    cudaDeviceSynchronize();
}
CU
if (($(awk '/^MemTotal/ { print $2 }' /proc/meminfo) < 120 << 20)); then
    check 1 huge.cu --as reduction && has out 'in a copy with N=2097152'
fi
