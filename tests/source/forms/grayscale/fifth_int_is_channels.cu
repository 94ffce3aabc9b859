// says: depth=3
#include <torch/extension.h>

__global__ void gray_kernel(const uint8_t *image, uint8_t *result, int h, int w, int depth) {
    int row = blockIdx.x * blockDim.x + threadIdx.x, col = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < h && col < w) {
        const uint8_t *p = image + (row * w + col) * depth;
        result[row * w + col] = (299 * p[0] + 587 * p[1] + 114 * p[2]) / 1000;
    }
}

torch::Tensor gray(torch::Tensor image) {
    auto result = torch::empty({image.size(0), image.size(1)}, image.options());
    gray_kernel<<<dim3(cdiv(image.size(0), 16), cdiv(image.size(1), 16)), dim3(16, 16)>>>(
        image.data_ptr<uint8_t>(), result.data_ptr<uint8_t>(), image.size(0), image.size(1), image.size(2));
    return result;
}
PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) { m.def("gray", &gray); }
