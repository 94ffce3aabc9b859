/* Describes how people write a histogram. LeetGPU does not clear the counts before it calls `solve`, and the
 * book's first example counts letters. */
#include "kernels/forms.h"

#define BIN_WORDS "bins bin buckets hist histo histogram"

static const PbSignature signatures[] = {
    {.numbers = {{"bins", BIN_WORDS}}, .needs_names = true},
    {.numbers = {{"n", "n size length len count"}}},
    {.numbers = {{"n", "n size length len count"}, {"bins", BIN_WORDS " out output"}},
     .function = "solve",
     .other_values = "bins=1024"},
    {.numbers = {{"n / pb_divisor(n)", PB_WIDTH_WORDS}, {"pb_divisor(n)", PB_HEIGHT_WORDS}},
     .needs_names = true},
    {.numbers = {{"n / pb_divisor(n)", PB_WIDTH_WORDS},
                 {"pb_divisor(n)", PB_HEIGHT_WORDS},
                 {"bins", BIN_WORDS}},
     .needs_names = true},
    {.numbers = {{"n", "n size length len count"},
                 {"bins", BIN_WORDS},
                 {"0", "min low lower"},
                 {"bins - 1", "max high upper"}},
     .needs_names = true},
    {.numbers = {{"n", "n size length len count"},
                 {"bins", BIN_WORDS},
                 {"0", "min low lower"},
                 {"bins", "max high upper"}},
     .needs_names = true},
    {.function = NULL},
};

/* Code for real values is given our integers, with a range that puts each in the middle of its bin. */
static const PbNamedArgument real_numbers[] = {
    {.words = {"min minimum low lower lo"}, .formula = "-0.5", .meaning = "-0.5"},
    {.words = {"max maximum high upper hi"}, .formula = "bins - 0.5", .meaning = "bins - 0.5"},
    {.words = {"bin", "width size"}, .formula = "1", .meaning = "1"},
    {.words = {"range"}, .formula = "bins", .meaning = "bins"},
    {.formula = NULL},
};

static const PbFixedParam fixed_params[] = {
    {"bins", "bins bin buckets histo histogram", false, {256}},
    {0},
};

/* A kernel that compares with an end of the alphabet is also given other characters, to test that comparison.
 */
#define FIRST_LETTER "'a' 97"
#define ENDS_OF_ALPHABET "0 25 26 'z' 122 " FIRST_LETTER

static const PbRelated related[] = {
    {"bins=7 first=97 width=4 span=26", "the counts of a text of letters alone, in bins of four",
     .signs = FIRST_LETTER, .never_compared = ENDS_OF_ALPHABET},
    {"bins=26 first=97", "the count of each letter in a text of letters alone", .signs = FIRST_LETTER,
     .never_compared = ENDS_OF_ALPHABET},
    {"bins=7 first=97 width=4 span=26 outside=ignored", "the counts of the letters a to z, in bins of four",
     .signs = FIRST_LETTER},
    {"bins=26 first=97 outside=ignored", "the count of each letter from a to z", .signs = FIRST_LETTER},
    {0},
};

const PbForms pb_forms_histogram = {
    .task = "Count how often each value below `bins` occurs among n bytes. The counts hold rubbish at first.",
    .parameters = "const unsigned char *input, unsigned *counts, int n, int bins",
    .kernel_words = "hist",
    .signatures = signatures,
    .buffer_words = {"data buffer text", "histo histogram hist bins"},
    .fixed_params = fixed_params,
    .related = related,
    .real_numbers = real_numbers,
    .cap = "saturate",
    .other_values = {"bins=7", "bins=200"},
    .output_starts_at_zero = true,
    .may_have_private_copies = true,
    .needs_its_launch = true,
};
