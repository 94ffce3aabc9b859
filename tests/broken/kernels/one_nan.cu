// One element is NaN.
__global__ void add(const float *a, const float *b, float *c, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        c[i] = i == 5 ? nanf("") : a[i] + b[i];
}
