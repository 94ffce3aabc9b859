// says: block 16x16x1 only
// says: c0=0.5
// mistake: s/below = here;//
#define OUT_TILE 14
#define IN_TILE (OUT_TILE + 2)
const float c0 = 0.5f, c1 = 0.05f, c2 = 0.05f, c3 = 0.1f, c4 = 0.1f, c5 = 0.2f, c6 = 0.2f;

__global__ void stencil_kernel(float *in, float *out, unsigned N) {
    __shared__ float plane[IN_TILE][IN_TILE];
    const int tx = threadIdx.x, ty = threadIdx.y, first = blockIdx.z * OUT_TILE;
    const int y = blockIdx.y * OUT_TILE + ty - 1, x = blockIdx.x * OUT_TILE + tx - 1;
    const bool inside = x >= 0 && x < N && y >= 0 && y < N;
    float below = inside && first > 0 ? in[((first - 1) * N + y) * N + x] : 0;
    for (int z = first; z < first + OUT_TILE && z < N; z++) {
        const float here = plane[ty][tx] = inside ? in[(z * N + y) * N + x] : 0;
        __syncthreads();
        if (tx >= 1 && tx <= OUT_TILE && ty >= 1 && ty <= OUT_TILE && x >= 1 && x < N - 1 && y >= 1 && y < N - 1 &&
            z >= 1 && z < N - 1)
            out[(z * N + y) * N + x] = c0 * here + c1 * plane[ty][tx - 1] + c2 * plane[ty][tx + 1] +
                                       c3 * plane[ty - 1][tx] + c4 * plane[ty + 1][tx] + c5 * below +
                                       c6 * in[((z + 1) * N + y) * N + x];
        __syncthreads();
        below = here;
    }
}
