// says: use_tiled=1 and 0 at different sizes
// mistake: s/<<<n, 1>>>/<<<n - 1, 1>>>/ => Entry: add_vectors
// mistake: s/<<<(n + 63) \/ 64, 64>>>/<<<n \/ 64, 64>>>/ => Entry: add_vectors
__global__ void add(const float *a, const float *b, float *c, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];
}
void add_vectors(const float *a, const float *b, float *c, int n, bool use_tiled) {
    if (use_tiled) add<<<(n + 63) / 64, 64>>>(a, b, c, n);
    else add<<<n, 1>>>(a, b, c, n);
}
