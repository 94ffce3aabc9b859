/* A small matrix product on the host, and a way to have any matmul kernel compute it on the GPU. */
#ifndef TESTS_GPU_MATMUL_PRODUCT_H
#define TESTS_GPU_MATMUL_PRODUCT_H

#include "kernels/matmul/matmul.h"
#include "kernels/workload.h"

typedef struct Product {
    int64_t m, n, k;
    MatmulDtype dtype; /* BF16 kernels are given the upper half of each float */
    float *a, *b, *c;
    PbGeometry geometry; /* of its last launch */
} Product;

/* False if there is no GPU. */
bool describe_gpu(PbTarget *target);

/* A and B are uniform in [low, 1). */
Product product_new(int64_t m, int64_t n, int64_t k, MatmulDtype dtype, float low);
void product_free(Product *product);

/* Fills in C, or returns false if the kernel's plan refuses. Any other failure fails the test. */
bool product_compute(Product *product, const char *symbol, const PbTarget *target, PbMessage *why);

#endif
