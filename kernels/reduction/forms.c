/* Describes how people write a reduction. The book's versions overwrite their input, add to a cleared output,
 * or leave a partial sum for each block. */
#include "kernels/forms.h"

static const PbSignature signatures[] = {
    {.numbers = {{"n", "n size length len count"}}},
    {.numbers = {{"n / pb_divisor(n)", PB_WIDTH_WORDS}, {"pb_divisor(n)", PB_HEIGHT_WORDS}},
     .needs_names = true},
    {.function = NULL},
};

const PbForms pb_forms_reduction = {
    .task = "Add up n floats into sum[0].",
    .parameters = "const float *input, float *sum, int n",
    .kernel_words = "reduc sum",
    .signatures = signatures,
    .buffer_words = {"in idata", "result total"},
    .other_jobs = "max min dot norm",
    .section = "section",
    .may_overwrite_input = true,
    .output_starts_at_zero = true,
    .host_adds_sections = true,
    .needs_its_launch = true,
    .addresses_ignore_values = true,
};
