// says: F=filter
// also: s|RADIUS + 1\];|RADIUS + 1] = {{1, 2, 1}};|
// mistake: s|y = blockIdx.y|y = blockIdx.x| => never written|race
// mistake: s|if (x < width \&\& y < height) P|P|
#define FILTER_RADIUS 1
__constant__ float F[2 * FILTER_RADIUS + 1][2 * FILTER_RADIUS + 1];
__global__ void convolution(float *N, float *P, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    float sum = 0;
    for (int i = -FILTER_RADIUS; i <= FILTER_RADIUS; i++)
        for (int j = -FILTER_RADIUS; j <= FILTER_RADIUS; j++)
            if (y + i >= 0 && y + i < height && x + j >= 0 && x + j < width) sum += F[i + FILTER_RADIUS][j + FILTER_RADIUS] * N[(y + i) * width + x + j];
    if (x < width && y < height) P[y * width + x] = sum;
}
