// says: a Matrix Market file
// mistake: s/<<<nnz \/ 64 + 1/<<<rows \/ 64 + 1/ => are wrong|is wrong
// mistake: s/<<<nnz \/ 64 + 1, 64/<<<1, 8/ => 8 threads for
#include <stdio.h>
__global__ void multiply(const int *row, const int *col, const float *val, const float *x, float *y, int nnz) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < nnz) atomicAdd(&y[row[i]], val[i] * x[col[i]]);
}
int main() {
    char banner[100];
    int rows, cols, nnz, *row, *col;
    float *val, *x, *y;
    FILE *file = fopen("matrices/absent.mtx", "r");
    if (!file || !fgets(banner, sizeof banner, file) || banner[0] != '%' || fscanf(file, "%d %d %d", &rows, &cols, &nnz) != 3) return 1;
    cudaMallocManaged(&row, 4 * nnz), cudaMallocManaged(&col, 4 * nnz), cudaMallocManaged(&val, 4 * nnz);
    cudaMallocManaged(&x, 4 * cols), cudaMallocManaged(&y, 4 * rows);
    for (int i = 0; i < nnz; i++) fscanf(file, "%d %d %f", &row[i], &col[i], &val[i]), row[i]--, col[i]--;
    for (int i = 0; i < cols; i++) x[i] = 1;
    for (int i = 0; i < rows; i++) y[i] = 0;
    multiply<<<nnz / 64 + 1, 64>>>(row, col, val, x, y, nnz);
    cudaDeviceSynchronize();
}
