// says: written for float elements
__global__ void gray(const float *input, float *output, int width, int height) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < width * height) {
        const float3 p = reinterpret_cast<const float3 *>(input)[i];
        output[i] = 0.299f * p.x + 0.587f * p.y + 0.114f * p.z;
    }
}
