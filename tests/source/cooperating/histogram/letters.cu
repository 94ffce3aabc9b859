// says: the letters a to z, in bins of four
// mistake: s|< 26|<= 26|
__global__ void histo_kernel(char *data, unsigned length, unsigned *histo) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    int position = i < length ? data[i] - 'a' : -1;
    if (position >= 0 && position < 26) atomicAdd(&histo[position / 4], 1);
}
