// says: data=input and then, in its first element, the answer
// mistake: s/data\[blockIdx.x \* 64\] =/data[blockIdx.x] =/ => race
// mistake: /__shared__/d; /part\[t\]/d; /__syncthreads/d; s/if (t == 0) data.*/if (i < n \/ 2) data[i] += data[i + n \/ 2];/ => Not checked
// also: s/blockIdx.x \* 64 + t/t/; s/data\[blockIdx.x \* 64\] =/data[0] =/
__global__ void sum_in_place(float *data, int n) {
    __shared__ float part[64];
    const int t = threadIdx.x, i = blockIdx.x * 64 + t;
    part[t] = i < n ? data[i] : 0;
    for (int stride = 32; stride > 0; stride /= 2) {
        __syncthreads();
        if (t < stride) part[t] += part[t + stride];
    }
    if (t == 0) data[blockIdx.x * 64] = part[0];
}
