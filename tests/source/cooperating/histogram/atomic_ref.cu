// mistake: s/thread_scope_device/thread_scope_block/ => race
#include <cuda/atomic>
#include <cuda/cmath>
__global__ void count(const int *data, int *counts, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) cuda::atomic_ref<int, cuda::thread_scope_device>(counts[data[i]]).fetch_add(1, cuda::memory_order_relaxed);
}
extern "C" void solve(const int *data, int *counts, int n, int bins) {
    cudaMemset(counts, 0, bins * sizeof(int));
    count<<<cuda::ceil_div(n, 256), 256>>>(data, counts, n);
}
