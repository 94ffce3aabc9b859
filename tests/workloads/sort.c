#include "kernels/sort/sort.h"
#include "reference/sort.h"
#include "tests/workloads/instance.h"

static void check_sorted(PbKeyKind kind, const void *keys, const void *sorted) {
    uint32_t bits[5];
    assert_true(pb_reference_sort(kind, memcpy(bits, keys, sizeof bits), 5));
    assert_memory_equal(bits, sorted, sizeof bits);
}

static void reference_sorts_each_kind_of_key(void **state) {
    (void)state;
    check_sorted(PB_KEY_UNSIGNED, (uint32_t[]){0x80000000, 65536, 255, 256, 0},
                 (uint32_t[]){0, 255, 256, 65536, 0x80000000});
    check_sorted(PB_KEY_SIGNED, (int32_t[]){3, -1, INT32_MAX, INT32_MIN, 3},
                 (int32_t[]){INT32_MIN, -1, 3, 3, INT32_MAX});
    check_sorted(PB_KEY_FLOAT, (float[]){0.5F, -1, 1e9F, -20, 0}, (float[]){-20, -1, 0, 0.5F, 1e9F});
}

static int compare_keys(const void *a, const void *b) {
    const uint32_t one = *(const uint32_t *)a, other = *(const uint32_t *)b;
    return (one > other) - (one < other);
}

static void reference_sorts_enough_keys_for_threads(void **state) {
    (void)state;
    enum { N = (1 << 20) + 3 };
    Instance sort = instance_of("sort", N, 0);
    instance_fill(&sort);
    uint32_t *keys = sort.host[SORT_INPUT],
             *sorted = memcpy(test_malloc(N * sizeof *keys), keys, N * sizeof *keys);
    qsort(sorted, N, sizeof *keys, compare_keys);
    assert_true(pb_reference_sort(PB_KEY_UNSIGNED, keys, N));
    assert_memory_equal(keys, sorted, N * sizeof *keys);
    test_free(sorted);
    instance_free(&sort);
}

static void keys_use_every_bit_unless_told_otherwise(void **state) {
    (void)state;
    for (int bits = 10; bits <= 32; bits += 22) {
        Instance sort = instance_of("sort", 500, 0);
        sort.problem.param[SORT_BITS].number = bits;
        instance_fill(&sort);
        uint32_t used = 0;
        for (int i = 0; i < 500; i++)
            used |= ((const uint32_t *)sort.host[SORT_INPUT])[i];
        assert_int_equal(used, UINT32_MAX >> (32 - bits));
        instance_free(&sort);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reference_sorts_each_kind_of_key),
        cmocka_unit_test(reference_sorts_enough_keys_for_threads),
        cmocka_unit_test(keys_use_every_bit_unless_told_otherwise),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
