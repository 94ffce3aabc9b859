/* The tensor-core kernels on special values, awkward shapes and other GPUs' paths.
 * An argument chooses tests by pattern, which keeps a run under compute-sanitizer short. */
#include "kernels/registry.h"
#include "reference/matmul.h"
#include "tests/gpu_matmul/product.h"
#include "tests/unit.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { M = 150, N = 140, K = 330 }; /* several tiles, each size with a ragged edge */

static void split_on(int multiprocessors, Product *p, const PbTarget *gpu) {
    PbTarget target = *gpu;
    target.multiprocessors = multiprocessors;
    PbMessage why;
    if (!product_compute(p, "matmul_split", &target, &why)) {
        assert_contains(why.text, "needs wgmma");
        product_free(p);
        skip();
    }
    assert_int_equal(p->geometry.on_cuda_cores, p->k < 128);
}

/* A whole GPU would leave products this small to its CUDA cores, so they are planned for one SM. */
static void split(Product *p, const PbTarget *gpu) {
    split_on(1, p, gpu);
}

typedef struct Element {
    double exact, magnitude;
    float plain; /* by FP32 multiply-adds, in order */
} Element;

static Element element(const Product *p, int64_t row, int64_t col) {
    Element e = {0};
    for (int64_t i = 0; i < p->k; i++) {
        const float a = p->a[row * p->k + i], b = p->b[i * p->n + col];
        e.exact += (double)a * b;
        e.magnitude += fabs((double)a * b);
        e.plain = fmaf(a, b, e.plain);
    }
    return e;
}

/* NaN and infinities must be where they belong. Each rounding may cost half an ulp, or half a subnormal. */
static void assert_as_good_as_fp32(const Product *p) {
    for (int64_t i = 0; i < p->m * p->n; i++) {
        const Element e = element(p, i / p->n, i % p->n);
        const double bound = sqrt((double)p->k) * (FLT_EPSILON * e.magnitude + 2 * FLT_TRUE_MIN);
        const float got = p->c[i], rounded = (float)e.exact;
        if (!(isnan(rounded) ? isnan(got) : isinf(rounded) ? got == rounded : fabs(got - e.exact) <= bound))
            fail_msg("row %d, column %d is %.9g and should be %.9g", (int)(i / p->n), (int)(i % p->n), got,
                     e.exact);
    }
}

static void check_split(Product *p, const PbTarget *gpu) {
    split(p, gpu);
    assert_as_good_as_fp32(p);
    product_free(p);
}

static void scale(float *values, int64_t count, int64_t stride, int exponent) {
    for (int64_t i = 0; i < count; i++)
        values[i * stride] = ldexpf(values[i * stride], exponent);
}

static void infinities_and_nan(void **gpu) {
    Product p = product_new(M, N, K, MATMUL_F32, -1);
    p.a[3 * K + 5] = INFINITY;
    p.b[5 * N + 7] = 0;    /* the one NaN of row 3 */
    p.b[5 * N + 8] = 0.5F; /* its low half is zero, which must not make another */
    p.a[70 * K + K - 1] = NAN;
    p.b[9 * N + N - 1] = -INFINITY;
    check_split(&p, *gpu);
}

static void zero_rows_and_columns(void **gpu) {
    Product p = product_new(M, N, K, MATMUL_F32, -1);
    scale(&p.a[2 * K], K, 1, -1000);
    scale(&p.b[4], K, N, -1000);
    p.b[N - 1] = INFINITY; /* zero times this is still NaN */
    split(&p, *gpu);
    assert_as_good_as_fp32(&p);
    assert_true(p.c[2 * N] == 0 && p.c[100 * N + 4] == 0);
    product_free(&p);
}

/* Subnormal inputs, subnormal results, results that vanish, and results that overflow. */
static void extreme_magnitudes(void **gpu) {
    static const int exponents[][2] = {{-135, 100},  {127, -127}, {-70, -70}, {-48, -48},
                                       {-100, -100}, {70, -40},   {75, 75},   {-70, 0}};
    for (int i = 0; i < PB_COUNT(exponents); i++) {
        Product p = product_new(70, N, K, MATMUL_F32, 0);
        scale(p.a, p.m * K, 1, exponents[i][0]);
        scale(p.b, K * N, 1, exponents[i][1]);
        check_split(&p, *gpu);
    }
}

static void each_line_at_its_own_scale(void **gpu) {
    Product p = product_new(M, N, K, MATMUL_F32, -1);
    for (int row = 0; row < M; row++)
        scale(&p.a[row * K], K, 1, row % 81 - 40);
    for (int col = 0; col < N; col++)
        scale(&p.b[col], K, N, col % 71 - 35);
    check_split(&p, *gpu);
}

/* A's large values meet B's small ones, so every term counts and FP16 can hold almost none of them. */
static void lines_that_span_many_exponents(void **gpu) {
    for (int span = 15; span <= 120; span *= 2) {
        Product p = product_new(70, N, K, MATMUL_F32, -1);
        for (int i = 0; i < K; i++) {
            scale(&p.a[i], p.m, K, i % span);
            scale(&p.b[i * N], N, 1, -(i % span));
        }
        check_split(&p, *gpu);
    }
}

/* One value dwarfs its row, and is then multiplied by zero in one column: a single result is at risk. */
static void an_outlier_that_meets_a_zero(void **gpu) {
    for (int exponent = 20; exponent <= 60; exponent += 10) {
        Product p = product_new(M, N, K, MATMUL_F32, -1);
        p.a[(M - 1) * K + 11] = ldexpf(1, exponent);
        p.b[11 * N + 100] = 0;
        check_split(&p, *gpu);
    }
}

/* Six tiles are redone by the narrow loop on six SMs, and by the wide one on fewer. */
static void each_loop_redoes_each_tile(void **gpu) {
    for (int multiprocessors = 2; multiprocessors <= 6; multiprocessors += 4)
        for (int tile = 0; tile < 6; tile++) {
            Product p = product_new(250, 380 + tile % 2, 600, MATMUL_F32, -1);
            p.a[(tile / 3 * 128 + tile * 20) * p.k + 11] = 0x1p40F;
            p.b[11 * p.n + tile % 3 * 128 + 100] = 0;
            split_on(multiprocessors, &p, *gpu);
            assert_as_good_as_fp32(&p);
            product_free(&p);
        }
}

static void short_sums(void **gpu) {
    for (int k = 1; k <= 256; k *= 4) {
        Product p = product_new(M, N, k, MATMUL_F32, -1);
        check_split(&p, *gpu);
    }
}

/* Also shows that ordinary inputs stay on the tensor cores: the fallback's error equals the plain one. */
static void less_error_than_plain_fp32(void **gpu) {
    for (int low = -1; low <= 0; low++) {
        Product p = product_new(40, 70, 4100, MATMUL_F32, (float)low);
        split(&p, *gpu);
        double ours = 0, plain = 0;
        for (int64_t i = 0; i < p.m * p.n; i++) {
            const Element e = element(&p, i / p.n, i % p.n);
            ours += pow(p.c[i] - e.exact, 2);
            plain += pow(e.plain - e.exact, 2);
        }
        assert_true(sqrt(ours) < 0.5 * sqrt(plain));
        product_free(&p);
    }
}

static void round_to_integers(float *values, int64_t count) {
    for (int64_t i = 0; i < count; i++)
        values[i] = roundf(4 * values[i]);
}

static void assert_exact(Product *p, const double *expected, const char *symbol, const PbTarget *target) {
    PbMessage why;
    if (!product_compute(p, symbol, target, &why)) {
        assert_string_not_equal(symbol, "matmul_bf16_tuned");
        assert_contains(why.text, "needs ");
        return;
    }
    for (int64_t i = 0; i < p->m * p->n; i++)
        if (p->c[i] != expected[i])
            fail_msg("%s as sm_%d, %dx%dx%d: element %d is %g, not %g", symbol, target->arch, (int)p->m,
                     (int)p->n, (int)p->k, (int)i, p->c[i], expected[i]);
}

/* Makes the factors small integers, and returns their product, which the caller frees. */
static double *make_exact(Product *p) {
    round_to_integers(p->a, p->m * p->k);
    round_to_integers(p->b, p->k * p->n);
    double *expected = malloc(p->m * p->n * sizeof *expected);
    assert_true(expected && pb_reference_matmul(&(PbFactors){p->m, p->n, p->k, p->a, p->b, false}, expected));
    return expected;
}

/* Every tensor-core variant, exactly. With only two SMs to plan for, each block has several tiles. */
static void check_shape(const int64_t size[3], PbTarget target) {
    Product p = product_new(size[0], size[1], size[2], MATMUL_F32, -1);
    double *expected = make_exact(&p);

    target.multiprocessors = 2;
    const PbWorkload *matmul = pb_workload_named("matmul");
    for (int i = 0; i < matmul->variant_count; i++) {
        const PbVariant *variant = &matmul->variants[i];
        if (variant->tensor_passes == 0 || variant->flags & PB_VENDOR)
            continue;
        p.dtype = strcmp(variant->when, "dtype=bf16") == 0 ? MATMUL_BF16 : MATMUL_F32;
        assert_exact(&p, expected, variant->symbol, &target);
    }
    free(expected);
    product_free(&p);
}

static void awkward_shapes(void **gpu) {
    static const int64_t shapes[][3] = {{1, 1, 1},        {1, 1, 300},      {300, 1, 257},
                                        {1, 300, 263},    {257, 512, 64},   {260, 510, 330},
                                        {129, 383, 1601}, {2400, 380, 256}, {5, 36, 9000}};
    for (int i = 0; i < PB_COUNT(shapes); i++)
        check_shape(shapes[i], *(const PbTarget *)*gpu);
}

static void several_tiles_a_block(void **gpu) {
    check_shape((const int64_t[]){40, 512, 328}, *(const PbTarget *)*gpu);
    check_shape((const int64_t[]){40, 383, 257}, *(const PbTarget *)*gpu);
}

/* Checks BF16 `tuned` as it is planned for the whole GPU, and returns that plan. */
static PbGeometry check_bf16(const int64_t size[3], const PbTarget *gpu) {
    Product p = product_new(size[0], size[1], size[2], MATMUL_BF16, -1);
    double *expected = make_exact(&p);
    assert_exact(&p, expected, "matmul_bf16_tuned", gpu);
    free(expected);
    product_free(&p);
    return p.geometry;
}

static int64_t tiles_of(const int64_t size[3], const PbGeometry *geometry) {
    return pb_ceil_div(size[0], geometry->tile[MATMUL_M]) * pb_ceil_div(size[1], geometry->tile[MATMUL_N]);
}

/* Blocks that outnumber the tiles and have no partial sums in the workspace must add their parts in a
 * cluster. */
static void parts_added_in_a_cluster(void **gpu) {
    static const int64_t shapes[][3] = {{72, 2784, 2536}, {190, 1288, 6272}, {61, 408, 4136},
                                        {2368, 56, 5952}, {130, 651, 3001},  {64, 640, 8192}};
    int in_clusters = 0;
    for (int i = 0; i < PB_COUNT(shapes); i++) {
        const PbGeometry geometry = check_bf16(shapes[i], *gpu);
        in_clusters += geometry.workspace_bytes == 0 && geometry.grid.x >= 2 * tiles_of(shapes[i], &geometry);
    }
    if (((const PbTarget *)*gpu)->arch != 90)
        skip();
    assert_true(in_clusters >= 3);
}

/* Rows that straddle cache lines make it worth sharing loads. Some of the last clusters have tiles past C's
 * edge. */
static void loads_shared_in_a_cluster(void **gpu) {
    static const int64_t shapes[][3] = {{161, 6120, 2808}, {424, 1880, 984},  {296, 1864, 1000},
                                        {168, 2216, 2808}, {296, 3400, 1000}, {296, 920, 24424}};
    int rounded_up = 0;
    for (int i = 0; i < PB_COUNT(shapes); i++) {
        const PbGeometry geometry = check_bf16(shapes[i], *gpu);
        rounded_up += geometry.grid.x % tiles_of(shapes[i], &geometry) != 0;
    }
    if (((const PbTarget *)*gpu)->arch != 90)
        skip();
    assert_true(rounded_up > 0);
}

static void paths_for_older_gpus(void **gpu) {
    PbTarget target = *(const PbTarget *)*gpu;
    for (int arch = 80; arch >= 75; arch -= 5) {
        target.arch = target.arch < arch ? target.arch : arch;
        check_shape((const int64_t[]){130, 264, 72}, target);
        check_shape((const int64_t[]){67, 131, 203}, target);
    }
}

int main(int argc, char **argv) {
    PbTarget gpu;
    if (!describe_gpu(&gpu)) {
        puts("skipped: there is no GPU");
        return 77;
    }
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(infinities_and_nan, &gpu),
        cmocka_unit_test_prestate(zero_rows_and_columns, &gpu),
        cmocka_unit_test_prestate(extreme_magnitudes, &gpu),
        cmocka_unit_test_prestate(each_line_at_its_own_scale, &gpu),
        cmocka_unit_test_prestate(lines_that_span_many_exponents, &gpu),
        cmocka_unit_test_prestate(an_outlier_that_meets_a_zero, &gpu),
        cmocka_unit_test_prestate(each_loop_redoes_each_tile, &gpu),
        cmocka_unit_test_prestate(short_sums, &gpu),
        cmocka_unit_test_prestate(less_error_than_plain_fp32, &gpu),
        cmocka_unit_test_prestate(awkward_shapes, &gpu),
        cmocka_unit_test_prestate(several_tiles_a_block, &gpu),
        cmocka_unit_test_prestate(parts_added_in_a_cluster, &gpu),
        cmocka_unit_test_prestate(loads_shared_in_a_cluster, &gpu),
        cmocka_unit_test_prestate(paths_for_older_gpus, &gpu),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
