/* The sort workload: 32-bit keys are put in ascending order. */
#include "kernels/common/keys.h"
#include "kernels/sort/sort.h"
#include "reference/sort.h"

/* The first four are the choices of `distribution`, and all but the first are families too. */
typedef enum Distribution { UNIFORM, FEW, SORTED, REVERSED, EQUAL } Distribution;

static const char *const dtypes[] = {"u32", "f32", "i32", NULL};
static const char *const distributions[] = {"uniform", "few", "sorted", "reversed", NULL};

static const PbParam params[] = {
    [SORT_DTYPE] = {.name = "dtype",
                    .summary = "the type of the keys",
                    .kind = PB_CHOICE,
                    .fallback = {.text = "u32"},
                    .choices = dtypes},
    [SORT_DISTRIBUTION] = {.name = "distribution",
                           .summary = "of the keys that are timed",
                           .kind = PB_CHOICE,
                           .fallback = {.text = "uniform"},
                           .choices = distributions},
    [SORT_BITS] = {.name = "bits",
                   .summary = "below 32, the keys are whole numbers from 0 to 2^bits - 1",
                   .kind = PB_INTEGER,
                   .fallback = {.number = 32},
                   .min = 1,
                   .max = 32,
                   .quiet = true,
                   .rare = true},
};

static const PbFamily families[] = {
    {"random", "keys of the distribution that is timed"},
    [FEW] = {"few", "many copies of 16 keys"},
    [SORTED] = {"sorted", "keys that are in order already"},
    [REVERSED] = {"reversed", "keys in descending order"},
    [EQUAL] = {"equal", "keys that are all equal"},
};

static PbType type_of(const PbProblem *problem) {
    static const PbType types[] = {[SORT_U32] = PB_U32, [SORT_F32] = PB_F32, [SORT_I32] = PB_I32};
    return types[(int)problem->param[SORT_DTYPE].number];
}

static bool validate(const PbWorkload *self, const PbProblem *problem, PbMessage *why) {
    return pb_check_elements(self, (double)problem->size[SORT_N], why);
}

static int buffers(const PbWorkload *self, const PbProblem *problem, PbBuffer *buffer) {
    (void)self;
    buffer[SORT_INPUT] = pb_array("input", PB_INPUT, type_of(problem), problem->size[SORT_N]);
    buffer[SORT_OUTPUT] = pb_array("output", PB_OUTPUT, type_of(problem), problem->size[SORT_N]);
    return SORT_BUFFERS;
}

/* Every variant is credited with one read and one write of each key, however many passes it makes. */
static PbCost cost(const PbWorkload *self, const PbProblem *problem) {
    (void)self;
    const double n = (double)problem->size[SORT_N];
    return (PbCost){.bytes = 8 * n, .steps = 400 * n, .items = n};
}

/* Where key i lies in the range of keys, from 0 up to 1. */
static double place_in_range(Distribution distribution, uint64_t sequence, int64_t i, int64_t n) {
    const double unit = pb_random_unit(sequence, distribution == EQUAL ? 0 : i);
    if (distribution == FEW)
        return pb_random_unit(~sequence, (int64_t)(16 * unit));
    if (distribution == SORTED || distribution == REVERSED)
        return ((double)(distribution == SORTED ? i : n - 1 - i) + unit) / ((double)n + 1);
    return unit;
}

static void fill(const PbWorkload *self, const PbProblem *problem, PbDraw draw, void *const *host) {
    (void)self;
    const PbType type = type_of(problem);
    const int64_t n = problem->size[SORT_N];
    const uint64_t sequence = pb_sequence(draw, SORT_INPUT);
    const Distribution distribution =
        (Distribution)(problem->family > 0 ? problem->family : problem->param[SORT_DISTRIBUTION].number);
    const double range = exp2(problem->param[SORT_BITS].number);
    const bool either_sign = range == 0x1p32 && type != PB_U32;
#pragma omp parallel for if (n >= PB_PARALLEL_FROM)
    for (int64_t i = 0; i < n; i++) {
        /* A check also has the keys that code may take for its padding or its sentinel: the least, the
         * greatest, and the one before the middle, which is -1 if keys have a sign. */
        const int64_t turn = problem->family == FEW ? i % 61 : 0;
        const double rank = turn == 7    ? 0
                            : turn == 23 ? range - 1
                            : turn == 41 ? range / 2 - 1
                                         : floor(range * place_in_range(distribution, sequence, i, n));
        const double key = rank - either_sign * 0x1p31;
        pb_store(type, host[SORT_INPUT], i, type == PB_F32 && either_sign ? key * 0x1p-21 : key);
    }
}

static bool reference(const PbWorkload *self, const PbProblem *problem, PbDraw draw, void *const *host,
                      const PbExpected *expected) {
    (void)self, (void)draw;
    const int64_t n = problem->size[SORT_N];
    uint32_t *keys = memcpy(expected[SORT_OUTPUT].value, host[SORT_INPUT], (size_t)n * sizeof *keys);
    return pb_reference_sort(pb_key_kind(type_of(problem)), keys, n);
}

static bool is_sorted_as(const PbProblem *problem, void *const *host, PbKeyKind kind, uint32_t flip,
                         uint32_t mask) {
    const uint32_t *got = host[SORT_OUTPUT];
    const int64_t n = problem->size[SORT_N];
    for (int64_t i = 0; i + 1 < n; i++)
        if (((pb_key_order(kind, got[i]) ^ flip) & mask) > ((pb_key_order(kind, got[i + 1]) ^ flip) & mask))
            return false;
    return n > 16 && (got[0] & mask) != (got[n - 1] & mask);
}

/* The output is known to be wrong, so an order that is right by another rule is the likely cause. */
static bool diagnose(const PbWorkload *self, const PbProblem *problem, void *const *host,
                     const PbExpected *expected, int64_t first, PbMistake *mistake) {
    (void)self;
    const PbKeyKind kind = pb_key_kind(type_of(problem));
    if (!pb_describe_disorder(type_of(problem), host[SORT_OUTPUT], expected[SORT_OUTPUT].value,
                              problem->size[SORT_N], first, &mistake->what))
        mistake->hint =
            "Two keys are sent to one place, or padding is mixed in with the keys: check each key's destination.";
    else if (is_sorted_as(problem, host, kind, ~0U, ~0U))
        mistake->hint = "The keys are in descending order: turn the comparison round.";
    else if (is_sorted_as(problem, host, PB_KEY_UNSIGNED, 0, ~0U) ||
             is_sorted_as(problem, host, PB_KEY_SIGNED, 0, ~0U))
        mistake->hint =
            "The keys are in the order of another type: their top bit, the sign, is treated wrongly.";
    else
        mistake->hint =
            "Each pass of a radix sort must keep equal digits in their order, and each pass must see all of the one before: check the barriers, and which array a pass reads.";
    for (int bits = 31; bits >= 4; bits--)
        if (is_sorted_as(problem, host, PB_KEY_UNSIGNED, 0, (1U << bits) - 1) &&
            !is_sorted_as(problem, host, kind, 0, ~0U))
            mistake->hint =
                "The keys are in the order of their low bits alone: a radix sort needs passes for all 32, or use --param bits.";
    return true;
}

static const PbVariant variants[] = {
    {.name = "naive",
     .symbol = "sort_naive",
     .idea = "radix sort, one bit a pass, with a scan of the whole array",
     .flags = PB_ANY_ALIGNMENT},
    {.name = "local",
     .symbol = "sort_local",
     .idea = "a block sorts its keys first, so that its writes coalesce",
     .flags = PB_OWN_BLOCK | PB_ANY_ALIGNMENT},
    {.name = "multibit",
     .symbol = "sort_multibit",
     .idea = "four bits a pass, and so eight passes",
     .flags = PB_OWN_BLOCK | PB_ANY_ALIGNMENT},
    {.name = "mergesort",
     .symbol = "sort_mergesort",
     .idea = "merge runs of doubling length, by co-rank",
     .flags = PB_ANY_ALIGNMENT},
    {.name = "tuned",
     .symbol = "sort_tuned",
     .idea = "split from the top digit down, and finish in shared memory",
     .flags = PB_OWN_BLOCK | PB_ANY_ALIGNMENT | PB_NOT_MODELLED},
    {.name = "cub",
     .symbol = "sort_cub",
     .idea = "cub::DeviceRadixSort",
     .flags = PB_OWN_BLOCK | PB_VENDOR | PB_GPU_ONLY},
};

static const char *const aliases[] = {"radix_sort", "sorting", NULL};

const PbWorkload pb_workload_sort = {
    .name = "sort",
    .summary = "32-bit keys in ascending order",
    .aliases = aliases,
    .size_count = 1,
    .size_keys = {"n"},
    .axes = {SORT_N, PB_NO_AXIS, PB_NO_AXIS},
    .param_count = PB_COUNT(params),
    .params = params,
    .variant_count = PB_COUNT(variants),
    .variants = variants,
    .default_sizes = {1 << 13, 1 << 20, 1 << 24},
    .default_blocks = {{256, 1, 1}, {64, 1, 1}, {1024, 1, 1}},
    .item_name = "keys",
    .family_count = PB_COUNT(families),
    .families = families,
    .validate = validate,
    .buffers = buffers,
    .cost = cost,
    .fill = fill,
    .reference = reference,
    .diagnose = diagnose,
};
