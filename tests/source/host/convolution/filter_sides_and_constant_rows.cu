// says: so no other was tried
__constant__ float mask[5][5];
__global__ void convolution(const float *in, int rows, int cols, int mask_rows, int mask_cols, float *out) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    float sum = 0;
    for (int i = 0, r = y - mask_rows / 2; i < mask_rows; i++, r++)
        for (int j = 0, c = x - mask_cols / 2; j < mask_cols; j++, c++)
            if (r >= 0 && r < rows && c >= 0 && c < cols) sum += mask[i][j] * in[r * cols + c];
    if (x < cols && y < rows) out[y * cols + x] = sum;
}
