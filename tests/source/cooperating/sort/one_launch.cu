// says: Binding: in=input, out=output
// mistake: s/(j < i) \*/0 */ => Not checked
__global__ void rank_sort(const float *in, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, place = 0;
    if (i >= n) return;
    for (int j = 0; j < n; j++) place += (in[j] < in[i]) + (j < i) * (in[j] == in[i]);
    out[place] = in[i];
}
