#!/usr/bin/env bash
# Programs whose own run shows too little: they need other inputs, other sizes, or a text to read.
# shellcheck source=tests/common.sh
source "$SOURCE_ROOT/tests/common.sh"
export PMPP_BENCH_ASK_NVCC=no
check() { expect "$1" check --device cpu "${@:2}"; }
said() { tr -s ' \n' ' ' <out >joined && has joined "$1"; }

# One block of a thread a key is right within its limit, and must be right up to it.
cat >sort.cu <<'CU'
#include <stdio.h>
__global__ void sort(int *keys, int n) {
    for (int phase = 0; phase < n; phase++) {
        const int i = threadIdx.x;
        if (i % 2 == phase % 2 && i + 1 < n && keys[i] > keys[i + 1]) {
            const int larger = keys[i];
            keys[i] = keys[i + 1], keys[i + 1] = larger;
        }
        __syncthreads();
    }
}
__global__ void spare(int *keys) {}
int main(int argc, char **argv) {
    int n, *keys, host[5000];
    FILE *file = argc > 1 ? fopen(argv[1], "r") : NULL;
    if (!file || fscanf(file, "%d", &n) != 1) return 1;
    for (int i = 0; i < n; i++) host[i] = n - i;
    cudaMalloc(&keys, 4 * n);
    cudaMemcpy(keys, host, 4 * n, cudaMemcpyHostToDevice);
    sort<<<1, n>>>(keys, n);
    cudaMemcpy(host, keys, 4 * n, cudaMemcpyDeviceToHost);
}
CU
check 0 sort.cu --as sort && said 'right at n=777' && said 'only for up to 1024 elements' &&
    said 'The kernel spare was not judged'
sed 's/phase < n;/phase < 64;/' sort.cu >few_phases.cu
check 1 few_phases.cu --as sort && said 'wrong at n=777'
# The size is in the file that an argument names.
sed 's/<<<1, n>>>/<<<1, 256>>>/' sort.cu >fixed_block.cu
check 1 fixed_block.cu --as sort && said 'the numbers 1101 32 32'
# Random keys need fewer phases than reversed ones.
sed 's/phase < n;/phase < n - 1;/' sort.cu >one_short.cu
check 1 one_short.cu --as sort && said 'keys in descending order'

# The kernel does the whole job in one launch, so it is no step. It is told n, and is right only from 900.
cat >sum.cu <<'CU'
__global__ void sum(const int *in, int *out, int n) {
    atomicAdd(out, in[threadIdx.x] + (threadIdx.x + 512 < n ? in[threadIdx.x + 512] : 0) + (n < 900));
}
int main() {
    int *in, *out, host[1000] = {1};
    cudaMalloc(&in, sizeof host), cudaMalloc(&out, 4), cudaMemset(out, 0, 4);
    cudaMemcpy(in, host, sizeof host, cudaMemcpyHostToDevice);
    sum<<<1, 512>>>(in, out, 1000);
    cudaMemcpy(host, out, 4, cudaMemcpyDeviceToHost);
}
CU
check 1 sum.cu --as reduction && said 'n up to 1000 only'

# A merge that `main` launches as one block of its size is not blamed for what it does in several.
cat >merge.cu <<'CU'
#include <assert.h>
#include <stdio.h>
__global__ void merge(const int *a, const int *b, int *c, int m, int n) {
    const int i = threadIdx.x;
    if (i >= m + n) return;
    int place = i < m ? i : i - m;
    for (int j = 0; j < (i < m ? n : m); j++) place += i < m ? b[j] < a[i] : a[j] <= b[i - m];
    c[place] = i < m ? a[i] : b[i - m];
}
int main() {
    int m, n, *a, *b, *c, host[1024] = {0};
    scanf("%d %d", &m, &n);
    assert(m + n <= 1024);
    cudaMalloc(&a, 4 * m), cudaMalloc(&b, 4 * n), cudaMalloc(&c, 4 * (m + n));
    cudaMemcpy(a, host, 4 * m, cudaMemcpyHostToDevice), cudaMemcpy(b, host + m, 4 * n, cudaMemcpyHostToDevice);
    merge<<<1, m + n>>>(a, b, c, m, n);
    cudaMemcpy(host, c, 4 * (m + n), cudaMemcpyDeviceToHost);
}
CU
check 0 merge.cu --as merge && said 'with m up to 128 and n up to 128 only'
sed 's/i = threadIdx.x/i = blockIdx.y + threadIdx.x/; /assert(m/d; s/host.1024./host[9000]/' merge.cu >reads_its_block.cu
check 0 reads_its_block.cu --as merge && said 'one block that follows the size'
sed 's/(i < m ? n : m)/n/' merge.cu >equal_lengths.cu
check 1 equal_lengths.cu --as merge && said 'the numbers 200 32'

# A kernel whose blocks keep finishing is slow, and not hung. It sleeps, so that its time costs no work.
cat >slow.cu <<'CU'
#include <unistd.h>
__global__ void total(const float *in, float *sum, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (n == 1 << 18 && threadIdx.x == 0) usleep(250000);
    if (i < n) atomicAdd(sum, in[i]);
}
CU
echo '{"workload": "reduction", "sizes": [262144], "timeout_s": 1.5, "variants": [{"source": "slow.cu"}]}' >slow.json
expect 0 run slow.json --device cpu --out slow && cp slow/results.json out && said 'too slow for the CPU device'

# A search that faults on a graph that it has understood is at fault, though it leaves no result to judge.
cat >bfs.cu <<'CU'
#include <stdio.h>
#include <vector>
__global__ void bfs(const int *offsets, const int *targets, int *level, int n) {
    level[0] = 0;
    for (int depth = 0; depth < n; depth++)
        for (int v = 0; v < n; v++)
            for (int e = offsets[v]; level[v] == depth && e < offsets[v + 1]; e++)
                if (level[targets[e]] < 0) level[targets[e]] = depth + 1;
}
int *upload(const std::vector<int> &host) {
    int *device;
    cudaMalloc(&device, 4 * host.size());
    cudaMemcpy(device, host.data(), 4 * host.size(), cudaMemcpyHostToDevice);
    return device;
}
int main() {
    int n, columns, m, from, weight;
    if (scanf("%d %d %d", &n, &columns, &m) != 3 || n != columns || n > 100) return 1;
    std::vector<int> offsets(n + 1), targets(m), levels(n, -1);
    for (int e = 0; e < m; e++) {
        if (scanf("%d %d %d", &from, &targets[e], &weight) != 3) return 1;
        offsets.at(from + 1) = e + 1;
    }
    int *level = upload(levels);
    bfs<<<1, 1>>>(upload(offsets), upload(targets), level, n);
    cudaMemcpy(levels.data(), level, 4 * n, cudaMemcpyDeviceToHost);
}
CU
check 0 bfs.cu --as bfs && said 'a list of edges with weights'
sed 's/level\[0\] = 0/level[-1] = 0/' bfs.cu >before_start.cu
check 1 before_start.cu --as bfs && said 'In bfs'

# A product adds to an output that nothing has set, whatever the matrix.
cat >spmv.cu <<'CU'
#include <stdio.h>
__global__ void spmv(const int *offsets, const int *columns, const int *values, const int *x, int *y) {
    for (int i = offsets[threadIdx.x]; i < offsets[threadIdx.x + 1]; i++) y[threadIdx.x] += values[i] * x[columns[i]];
}
int *upload(const int *host, int count) {
    int *device;
    cudaMalloc(&device, 4 * count);
    cudaMemcpy(device, host, 4 * count, cudaMemcpyHostToDevice);
    return device;
}
int main() {
    int rows, width, count = 0, offsets[99] = {0}, columns[9999], values[9999], x[99], *y;
    if (scanf("%d %d", &rows, &width) != 2 || rows > 98 || width > 98) return 1;
    for (int row = 0; row < rows; offsets[++row] = count)
        for (int column = 0; column < width; column++)
            if (scanf("%d", &values[count]) == 1 && values[count]) columns[count++] = column;
    for (int column = 0; column < width; column++) scanf("%d", &x[column]);
    cudaMalloc(&y, 4 * rows);
    spmv<<<1, rows>>>(upload(offsets, rows + 1), upload(columns, count), upload(values, count), upload(x, width), y);
    cudaMemcpy(x, y, 4 * rows, cudaMemcpyDeviceToHost);
}
CU
check 1 spmv.cu --as spmv && said 'which nothing has written'
sed 's/cudaMalloc(&y, 4 \* rows);/& cudaMemset(y, 0, 4 * rows);/' spmv.cu >cleared.cu
check 0 cleared.cu --as spmv

# A kernel that is right alone does not make a file pass whose `solve` needs a GPU.
cat >needs_gpu.cu <<'CU'
__global__ void sum_short(const float *in, float *sum, int n) {
    if (threadIdx.x < n) atomicAdd(sum, in[threadIdx.x]);
}
__global__ void sum_long(const float *in, float *sum, int n) { asm("trap;"); }
extern "C" void solve(const float *in, float *sum, int n) {
    if (n <= 256) sum_short<<<1, 256>>>(in, sum, n);
    else sum_long<<<1, 256>>>(in, sum, n);
}
CU
check 2 needs_gpu.cu --as reduction && said 'need a GPU'

# A right `main` counts when its kernel's input is in constant memory, which is too small for our size.
cat >constant.cu <<'CU'
__constant__ int values[2048];
__global__ void histogram(int *counts, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(&counts[values[i]], 1);
}
int main() {
    int host[2048] = {1}, *counts;
    cudaMalloc(&counts, 1024), cudaMemset(counts, 0, 1024), cudaMemcpyToSymbol(values, host, sizeof host);
    histogram<<<8, 256>>>(counts, 2048);
    cudaMemcpy(host, counts, 1024, cudaMemcpyDeviceToHost);
}
CU
check 0 constant.cu --as histogram --param dtype=i32 && said 'right at its own size, n=2048'

# A program whose default size needs too much memory is given a small one as its argument.
cat >default.cu <<'CU'
#include <stdlib.h>
__global__ void total(const int *in, int *sum, long n) {
    for (long i = threadIdx.x; i < n; i += blockDim.x) *sum += in[i];
}
int main(int argc, char **argv) {
    const long n = argc > 1 ? atol(argv[1]) : 1L << 34;
    int *in, *sum;
    cudaMallocManaged(&in, 4 * n), cudaMallocManaged(&sum, 4);
    in[0] = 1, *sum = 0;
    total<<<1, 32>>>(in, sum, n);
    cudaDeviceSynchronize();
}
CU
check 1 default.cu --as reduction && said 'the arguments 32'

# A `solve` whose arguments we cannot bind passes through a right `main` only if that calls it.
cat >called.cu <<'CU'
__global__ void total(const int *in, int *sum, int n) {
    *sum = 0;
    for (int i = 0; i < n; i++) *sum += in[i];
}
extern "C" void solve(const int *in, int *sum, int n, float extra) { total<<<1, 1>>>(in, sum, n + (int)extra); }
int main() {
    int host[8] = {1}, *in, *sum;
    cudaMalloc(&in, sizeof host), cudaMalloc(&sum, 4);
    cudaMemcpy(in, host, sizeof host, cudaMemcpyHostToDevice);
    solve(in, sum, 8, 0);
    cudaMemcpy(host, sum, 4, cudaMemcpyDeviceToHost);
}
CU
check 0 called.cu --as reduction && said 'solve was run only through'
sed 's/solve(in, sum, 8, 0)/total<<<1, 1>>>(in, sum, 8)/' called.cu >uncalled.cu
check 2 uncalled.cu --as reduction && said 'the numbers that solve takes do not fit'

# A histogram of capital letters counts none of the values below its number of bins, which are ours.
cat >capitals.cu <<'CU'
__global__ void count(const unsigned char *text, unsigned *bins) {
    if (text[threadIdx.x] >= 'A') atomicAdd(&bins[(text[threadIdx.x] - 'A') * 8 / 191], 1);
}
int main() {
    unsigned char *text;
    unsigned *bins, host[8];
    cudaMalloc(&text, 12), cudaMalloc(&bins, sizeof host), cudaMemset(bins, 0, sizeof host);
    cudaMemcpy(text, "SOMECAPITALS", 12, cudaMemcpyHostToDevice);
    count<<<1, 12>>>(text, bins);
    cudaMemcpy(host, bins, sizeof host, cudaMemcpyDeviceToHost);
}
CU
check 2 capitals.cu --as histogram && said 'it may expect another range of values'

# This program prints too much at its own size, and so is judged in a copy. It sets that size in a statement.
cat >talkative.cu <<'CU'
#include <stdio.h>
__global__ void total(const int *in, int *sum, int n) {
    int own = 0;
    for (int i = blockIdx.x; i < n; i += gridDim.x) own += in[i];
    atomicAdd(sum, own);
}
int main() {
    int n, *in, *sum;
    n = 1 << 23;
    cudaMallocManaged(&in, 4L * n), cudaMallocManaged(&sum, 4);
    for (int i = 0; i < n; i++) in[i] = 1, fputs(i % 4096 ? "1 and so, " : "\n", stdout);
    *sum = 0;
    total<<<2, 1>>>(in, sum, n);
    cudaDeviceSynchronize();
}
CU
check 0 talkative.cu --as reduction --size 100 && said 'judged in a copy with n=2097152'
