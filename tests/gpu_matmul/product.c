#include "tests/gpu_matmul/product.h"

#include "kernels/random.h"
#include "tests/unit.h"

#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

bool describe_gpu(PbTarget *target) {
    struct cudaDeviceProp gpu;
    if (cudaGetDeviceProperties(&gpu, 0) != cudaSuccess)
        return false;
    *target = (PbTarget){10 * gpu.major + gpu.minor, gpu.multiProcessorCount,
                         (int64_t)gpu.sharedMemPerBlockOptin, gpu.l2CacheSize};
    return true;
}

static float *random_matrix(int64_t count, float low, int buffer) {
    float *values = malloc(count * sizeof *values);
    assert_non_null(values);
    pb_fill_uniform(values, count, low, 1, pb_sequence((PbDraw){0}, buffer));
    return values;
}

Product product_new(int64_t m, int64_t n, int64_t k, MatmulDtype dtype, float low) {
    return (Product){m,
                     n,
                     k,
                     dtype,
                     random_matrix(m * k, low, MATMUL_A),
                     random_matrix(k * n, low, MATMUL_B),
                     random_matrix(m * n, low, MATMUL_C),
                     {.workspace_bytes = 0}};
}

void product_free(Product *product) {
    free(product->a);
    free(product->b);
    free(product->c);
}

static void assert_cuda(cudaError_t status) {
    if (status != cudaSuccess)
        fail_msg("%s", cudaGetErrorString(status));
}

/* Memory full of NaN, whether it is read as FP32, FP16 or BF16. */
static void *poisoned(size_t bytes) {
    void *memory = NULL;
    if (bytes > 0) {
        assert_cuda(cudaMalloc(&memory, bytes));
        assert_cuda(cudaMemset(memory, 0xff, bytes));
    }
    return memory;
}

static void *upload(const float *values, size_t count, MatmulDtype dtype) {
    const size_t bytes = dtype == MATMUL_BF16 ? 2 : 4;
    char *packed = malloc(count * bytes);
    assert_non_null(packed);
    for (size_t i = 0; i < count; i++)
        memcpy(packed + i * bytes, (const char *)&values[i + 1] - bytes, bytes);
    void *memory = poisoned(count * bytes);
    assert_cuda(cudaMemcpy(memory, packed, count * bytes, cudaMemcpyHostToDevice));
    free(packed);
    return memory;
}

bool product_compute(Product *product, const char *symbol, const PbTarget *target, PbMessage *why) {
    char name[PB_MAX_WORD];
    snprintf(name, sizeof name, "pb_cuda_%s", symbol);
    const PbKernel *kernel = dlsym(RTLD_DEFAULT, name);
    assert_non_null(kernel);

    const PbProblem problem = {.size = {product->m, product->n, product->k},
                               .param[MATMUL_DTYPE].number = product->dtype};
    PbLaunch launch = {.problem = &problem, .target = target};
    if (!kernel->plan(&problem, (PbDim3){16, 16, 1}, target, &launch.geometry, why))
        return false;
    product->geometry = launch.geometry;

    const size_t c_bytes = product->m * product->n * sizeof(float);
    launch.buffer[MATMUL_A] = upload(product->a, product->m * product->k, product->dtype);
    launch.buffer[MATMUL_B] = upload(product->b, product->k * product->n, product->dtype);
    launch.buffer[MATMUL_C] = poisoned(c_bytes);
    launch.workspace = poisoned(launch.geometry.workspace_bytes);
    if (!kernel->enqueue(&launch, why))
        fail_msg("%s: %s", symbol, why->text);
    assert_cuda(cudaMemcpy(product->c, launch.buffer[MATMUL_C], c_bytes, cudaMemcpyDeviceToHost));
    for (int i = MATMUL_A; i <= MATMUL_C; i++)
        assert_cuda(cudaFree(launch.buffer[i]));
    assert_cuda(cudaFree(launch.workspace));
    return true;
}
