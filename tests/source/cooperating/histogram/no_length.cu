// says: BIN_COUNT=bins
#include "sm_60_atomic_functions.h"
__global__ void histogram(int *counts, const int *data, int BIN_COUNT) {
    atomicAdd(&counts[data[blockIdx.x * blockDim.x + threadIdx.x] % BIN_COUNT], 1);
}
