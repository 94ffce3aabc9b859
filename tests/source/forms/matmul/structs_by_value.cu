// says: A.width=k, A.height=m, A.stride=k, A.elements=A
// mistake: s/e < A.width/e < A.height/
typedef struct {
    int width, height, stride;
    float *elements;
} Matrix;

__device__ float &at(Matrix m, int row, int col) {
    return m.elements[row * m.stride + col];
}

__device__ void put(Matrix m, int row, int col, float value) {
    m.elements[row * m.stride + col] = value;
}

__global__ void MatMulKernel(const Matrix A, const Matrix B, Matrix C) {
    const int row = blockIdx.y * blockDim.y + threadIdx.y, col = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= C.height || col >= C.width)
        return;
    float sum = 0;
    for (int e = 0; e < A.width; e++)
        sum += at(A, row, e) * at(B, e, col);
    at(C, row, col) = sum;
}
