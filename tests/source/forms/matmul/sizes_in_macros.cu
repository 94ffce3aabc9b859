// says: M=m
// mistake: s/i \* N + col/i * K + col/
// mistake: s/row < M/row < N/;s/a\[M\]/a[]/;s/c\[M\]/c[]/
#define M 100
#define K 70
#define N 50

__global__ void matmul(int a[M][K], int *b, int c[M][N]) {
    int id = blockIdx.x * blockDim.x + threadIdx.x, sum = 0;
    int row = id / N, col = id % N;
    if (row < M) {
        for (int i = 0; i < K; i++)
            sum += a[row][i] * b[i * N + col];
        c[row][col] = sum;
    }
}
