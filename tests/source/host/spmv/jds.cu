// says: format=jds
// mistake: s|k < numTiles|k < 40 \&\& k < numTiles|
// mistake: s|y\[rowPerm\[place\]\]|y[place]| => Not checked
__global__ void spmv_jds(int rows, int numTiles, const int *colIdx, const float *values, const int *rowPerm,
                         const int *iterPtr, const float *x, float *y) {
    const int place = blockIdx.x * blockDim.x + threadIdx.x;
    if (place >= rows) return;
    float sum = 0;
    for (int k = 0; k < numTiles && iterPtr[k] + place < iterPtr[k + 1]; k++)
        sum += values[iterPtr[k] + place] * x[colIdx[iterPtr[k] + place]];
    y[rowPerm[place]] = sum;
}
