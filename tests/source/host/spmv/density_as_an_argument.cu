// says: the arguments 32 0.5
// mistake: s|(rows + 63) / 64|1| => at rows=1101
#include <cstdlib>
#include <vector>

__global__ void spmv(const int *offsets, const int *columns, const float *values, const float *x, float *y, int rows) {
    const int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows) return;
    float sum = 0;
    for (int i = offsets[row]; i < offsets[row + 1]; i++) sum += values[i] * x[columns[i]];
    y[row] = sum;
}

template <typename T>
T *upload(const std::vector<T> &host) {
    T *device;
    cudaMalloc(&device, host.size() * sizeof(T));
    cudaMemcpy(device, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice);
    return device;
}

int main(int argc, char **argv) {
    if (argc != 3) return 1;
    const int rows = atoi(argv[1]);
    const double density = atof(argv[2]);
    if (density > 1) return 1;
    std::vector<int> offsets{0}, columns;
    for (int row = 0; row < rows; offsets.push_back(columns.size()), row++)
        for (int column = row; column < rows && column < row + 8; column++)
            if (rand() < density * RAND_MAX) columns.push_back(column);
    std::vector<float> values(columns.size(), 1), x(rows, 1);
    float *y;
    cudaMalloc(&y, rows * sizeof(float));
    spmv<<<(rows + 63) / 64, 64>>>(upload(offsets), upload(columns), upload(values), upload(x), y, rows);
    cudaMemcpy(x.data(), y, rows * sizeof(float), cudaMemcpyDeviceToHost);
}
