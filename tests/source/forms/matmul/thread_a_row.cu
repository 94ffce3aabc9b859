// says: grid (ceil(m/block.x))
__global__ void by_rows(float *P, float *M, float *N, int i, int j, int l) {
    const int row = blockIdx.x * blockDim.x + threadIdx.x;
    for (int col = 0; row < i && col < l; col++) {
        P[row * l + col] = 0;
        float sum = 0;
        for (int x = 0; x < j; x++)
            sum += M[row * j + x] * N[x * l + col];
        P[row * l + col] += sum;
    }
}
