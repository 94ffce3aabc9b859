/* Describes how people write a sort. Keys may be sorted in place, and a radix sort may assume that no key is
 * negative. */
#include "kernels/forms.h"

static const PbSignature signatures[] = {
    {.numbers = {{"n", "n size length len count"}}},
    {.function = NULL},
};

static const PbRelated related[] = {
    {"bits=31", "the order of keys that are never negative", .when = "dtype=i32"},
    {0},
};

const PbForms pb_forms_sort = {
    .task = "Write the n keys of the input to the output in ascending order.",
    .parameters = "const unsigned *input, unsigned *output, int n",
    .kernel_words = "sort radix bitonic",
    .signatures = signatures,
    .related = related,
    .key_bits = "bits",
    .hardest_family = "reversed",
    .may_work_in_place = true,
    .may_overwrite_input = true,
    .iterates = true,
    .host_may_finish = true,
    .needs_its_launch = true,
};
