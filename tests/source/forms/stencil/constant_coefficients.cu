// says: c={c0, c1, c1, ...}
// says: nx=depth, ny=height, nz=width
// mistake: s/in\[p + nz\]/in[p + ny]/
__constant__ float c[7];

__global__ void sweep(const float *in, float *out, int nx, int ny, int nz) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x + 1, j = blockIdx.y * blockDim.y + threadIdx.y + 1;
    const int k = blockIdx.z * blockDim.z + threadIdx.z + 1, p = (i * ny + j) * nz + k;
    if (i < nx - 1 && j < ny - 1 && k < nz - 1)
        out[p] = c[0] * in[p] + c[1] * in[p - 1] + c[2] * in[p + 1] + c[3] * in[p - nz] + c[4] * in[p + nz] +
                 c[5] * in[p - ny * nz] + c[6] * in[p + ny * nz];
}
