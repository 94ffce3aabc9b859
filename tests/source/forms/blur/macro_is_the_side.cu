// says: radius=2, from `BLUR_SIZE`
// mistake: s/dx <= BLUR_SIZE/dx < BLUR_SIZE/
#define BLUR_SIZE 5

__global__ void blur(const unsigned char *src, unsigned char *dst, int a, int b) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (y >= a or x >= b)
        return;
    int sum = 0, count = 0;
    for (int dy = -BLUR_SIZE / 2; dy <= BLUR_SIZE / 2; dy++)
        for (int dx = -BLUR_SIZE / 2; dx <= BLUR_SIZE / 2; dx++)
            if (y + dy >= 0 && y + dy < a && x + dx >= 0 && x + dx < b) {
                sum += src[(y + dy) * b + x + dx];
                count++;
            }
    if (count > 0)
        dst[y * b + x] = sum / count;
}
