// says: the arguments 32 3 32 1
// says: It is also right with 2 as argument 4
// says: a cell outside counts as 1
// mistake: s|<<<n, 1>>>|<<<n - 1, 1>>>| => the arguments 32 3 32 2
#include <cstdlib>
#include <vector>

__global__ void stencil(const float *image, const float *mask, float *output, int n, int radius) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int j = -radius; j <= radius; j++) sum += mask[j + radius] * (i + j >= 0 && i + j < n ? image[i + j] : 1);
    if (i < n) output[i] = sum;
}

int main(int argc, char **argv) {
    if (argc != 5) return 1;
    const int n = atoi(argv[1]), R = atoi(argv[2]), threads_per_block = atoi(argv[3]), method = atoi(argv[4]);
    if (method == 0) return 0;
    std::vector<float> image(n, 1), mask(2 * R + 1, 1);
    float *d_image, *d_mask, *d_output;
    cudaMalloc(&d_image, n * sizeof(float)), cudaMalloc(&d_output, n * sizeof(float));
    cudaMalloc(&d_mask, mask.size() * sizeof(float));
    cudaMemcpy(d_image, image.data(), n * sizeof(float), cudaMemcpyHostToDevice);
    cudaMemcpy(d_mask, mask.data(), mask.size() * sizeof(float), cudaMemcpyHostToDevice);
    if (method == 1) stencil<<<(n + threads_per_block - 1) / threads_per_block, threads_per_block>>>(d_image, d_mask, d_output, n, R);
    if (method == 2) stencil<<<n, 1>>>(d_image, d_mask, d_output, n, R);
    cudaMemcpy(image.data(), d_output, n * sizeof(float), cudaMemcpyDeviceToHost);
}
