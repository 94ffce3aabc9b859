// mistake: s|blockIdx.x > 0|blockIdx.x > 1|
// mistake: s|counts.blockIdx.x . 256 . data.i.., 1);|counts[data[blockIdx.x * blockDim.x + threadIdx.x]], 1), atomicAdd(counts + 256, n > 2000);|; /__sync/,/atomicAdd/d
__global__ void histogram(const unsigned char *data, unsigned *counts, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(&counts[blockIdx.x * 256 + data[i]], 1);
    __syncthreads();
    for (int bin = threadIdx.x; bin < 256 && blockIdx.x > 0; bin += blockDim.x)
        atomicAdd(&counts[bin], counts[blockIdx.x * 256 + bin]);
}
void count_bytes(int blocks, const unsigned char *data, unsigned *copies) { histogram<<<blocks, 256>>>(data, copies, 1000); }
