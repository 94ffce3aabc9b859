/* Describes how people write a scan. The book's first versions scan only the section that one block
 * covers. */
#include "kernels/forms.h"

static const PbSignature signatures[] = {
    {.numbers = {{"n", "n size length len count"}}},
    {.function = NULL},
};

static const PbRelated related[] = {
    {"kind=exclusive", .description = "an exclusive scan"},
    {0},
};

const PbForms pb_forms_scan = {
    .task = "Compute the inclusive prefix sums of n floats: output[i] = input[0] + ... + input[i].",
    .parameters = "const float *input, float *output, int n",
    .kernel_words = "scan prefix partialsum cumsum cumul kogge brent blelloch hillis",
    .signatures = signatures,
    .buffer_words = {"x in idata", "y"},
    .related = related,
    .section = "section",
    .may_work_in_place = true,
    .may_overwrite_input = true,
    .host_may_finish = true,
    .needs_its_launch = true,
    .addresses_ignore_values = true,
};
