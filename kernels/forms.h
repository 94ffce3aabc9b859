/* The forms in which people write a workload: what its arguments are called, which constants a file may fix,
 * and which related problems count as right. `check` knows nothing of a workload but this.
 *
 * A workload's folder may have a forms.c that defines pb_forms_NAME. Every member is optional.
 * "Words" are in lower case with spaces between them, and are compared with the words of a user's name, so
 * that "rows" matches numRows. "Settings" are parameters' values: "kind=exclusive dtype=i32". */
#ifndef PB_FORMS_H
#define PB_FORMS_H

#include "kernels/workload.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { PB_MAX_NUMBERS = 10, PB_MAX_OTHER_VALUES = 4 };

/* What one integer argument of an entry function stands for. */
typedef struct PbNumber {
    const char *formula; /* a C expression over the workload's sizes and parameters: "2 * radius + 1" */
    const char *words;
} PbNumber;

/* The usual names of an image's or a matrix's sides. */
#define PB_WIDTH_WORDS "width w cols columns col ncols nx"
#define PB_HEIGHT_WORDS "height h rows row nrows ny"

/* The integers that an entry function takes. It may take them in any order, but this one is the likeliest. */
typedef struct PbSignature {
    PbNumber numbers[PB_MAX_NUMBERS];
    const char *function;     /* a practice site's name for a function that has exactly this order */
    const char *settings;     /* the settings that this form implies, which may also fix a size: "height=1" */
    const char *other_values; /* more settings to check, which only this form must support */
    bool is_square;           /* all the sizes that it does not pin are equal */
    bool names_vary;          /* people give these names to different sizes, so a name rules nothing out */
    bool needs_names;         /* each argument must be named for its number */
    bool needs_vectors;       /* it has no size, which only std::vector arguments can then give */
    const char *input_words;  /* if this is set, the first input's name must have one of these words */
    const char *sites_values; /* more settings to check if the function is the practice site's */
} PbSignature;

/* A parameter that a file may fix, as in #define BLUR_SIZE 3. Values are tried until the file's answer fits.
 */
typedef struct PbFixedParam {
    const char *param;
    const char *words; /* words in the names of the constants that may hold it */
    bool may_be_side;  /* such a constant may hold 2 * value + 1 */
    int usual[4];      /* common values that are tried as well; 0 ends the list */
} PbFixedParam;

/* A problem that differs from the default one, and that a file may rightly solve instead. */
typedef struct PbRelated {
    const char *settings;
    const char *description; /* completes "It computes ...": "an exclusive scan" */
    const char *when;        /* NULL, or settings that the problem must have already */
    /* Optional: if a kernel has one of these tokens, such as 'a', this problem is tried before the default.
     */
    const char *signs;
    /* Optional: if a kernel compares with one of these tokens, as in `< 26`, this problem is not tried. */
    const char *never_compared;
} PbRelated;

/* One of a program's arrays in device memory, converted to integers. */
typedef struct PbOwnArray {
    const char *name;
    const int *values;
    int64_t count;
    int stride; /* the integers in each of its structs, or 1 */
} PbOwnArray;

/* An array that may hold a result, and what the launches that used it were given. */
typedef struct PbOwnResult {
    PbOwnArray output;
    bool is_changed, is_downloaded;
    const PbOwnArray *inputs;
    int input_count;
    const int64_t *numbers;
    int number_count;
    const char *kernel;
    bool (*name_has)(const char *name, const char *words);
} PbOwnResult;

/* Of a program's results, the one that is last in this list decides. A "part" is an array that tells less
 * than the whole answer, or that may not be meant as one. */
typedef enum PbOwnOutcome {
    PB_OWN_UNJUDGED,
    PB_OWN_PART_RIGHT,
    PB_OWN_PART_WRONG,
    PB_OWN_RIGHT,
    PB_OWN_WRONG
} PbOwnOutcome;

typedef struct PbOwnVerdict {
    PbOwnOutcome outcome;
    int64_t size, entries; /* the first size and the first count, or 0 if the inputs were not recognised */
    int64_t spread;        /* the sum of each entry's distance from the diagonal, which tells graphs apart */
    PbMessage binding;     /* what each array was taken for */
    PbMessage mistake, hint; /* as in PbMistake */
} PbOwnVerdict;

/* A text from which a program may read a sparse matrix or a graph. In a pattern, <r...> is repeated for each
 * row, <e...> for each entry, of the row if it is within one, and <c...> for each column of a row. These
 * stand for numbers: $n the rows, $m the entries, $u the row, $v the column, $w a value of 1, $x a value that
 * is no index, $o the entries before the row, $d the entries in it, and $s the first row. */
typedef struct PbInputText {
    const char *description; /* completes "It was given ...": "a list of edges" */
    const char *pattern;
    bool may_count_from_one; /* it is tried again with $u, $v and $s one higher */
    /* The text is only for a file whose name has one of these words, and goes with the others of that kind.
     */
    const char *file_words;
} PbInputText;

/* An argument that is known by its name alone. A list of them ends with one that has no formula, and the
 * first that fits is taken. */
typedef struct PbNamedArgument {
    bool is_pointer;
    const char *words[3]; /* its name has a word from each of these lists, unless that is NULL */
    const char *formula;  /* a C++ expression as in PbNumber, or in a PbStepLoop over `steps` too */
    const char *meaning;  /* for the user: "the level's number" */
    bool is_guess;        /* the name may mean something else, so that a failure proves nothing */
} PbNamedArgument;

/* The host loop of a job that is one kernel, launched again and again. A bare kernel is run as
 * `for (PbSteps steps(launch, way, takes_output); steps.next();) kernel<<<...>>>(...);` with a grid that
 * covers `steps.items()`. */
typedef struct PbStepLoop {
    const char *header;               /* defines PbSteps */
    int ways;                         /* each `way` from 0 is tried, until one gives the right answer */
    const PbNamedArgument *arguments; /* what the kernel takes beside the buffers and the sizes */
    /* The values for "not yet" that the ways cover. A kernel that has none of them may follow another way. */
    double marks[PB_MAX_OTHER_VALUES];
} PbStepLoop;

typedef struct PbForms {
    const char *task,
        *parameters; /* the starter file's description of the job, and the C parameters of its `solve` */
    const char *buffer_words[PB_MAX_BUFFERS]; /* other words that people use for each buffer */
    const PbSignature *signatures;            /* ends with one that has no numbers */
    const PbFixedParam *fixed_params;         /* ends with one that has no param */
    const PbRelated *related;                 /* ends with one that has no settings */
    const char *kernel_words; /* parts of the names of its kernels, unless the workload has them */
    const char *other_jobs;   /* parts of the names of kernels that resemble this job's, but do another */

    /* More settings to check. Each is used only if the user's code takes that parameter as an argument. */
    const char *other_values[PB_MAX_OTHER_VALUES];
    const char
        *work_items; /* a formula for what a bare kernel's grid must cover; NULL means the first size */
    const char *whole_numbers; /* settings under which real inputs are integers, for code written with int */

    /* The members below name the workload's parameters that have these roles. */
    const char *radius;             /* the radius of the patch that is read around each element */
    const char *channels;           /* the number of interleaved samples in a pixel */
    const char *opacity;            /* a parameter whose second choice makes the fourth channel 255 */
    const char *centre, *neighbour; /* a stencil's coefficients */
    const char *section;            /* the length of the pieces that are each worked on alone */
    const char *key_bits; /* the bits in which keys differ, for a program whose passes suit its own keys */
    /* The number of coefficients that a kernel may take in place of `centre` and `neighbour`. */
    int stencil_points;

    bool
        needs_its_launch; /* a kernel's indices do not show its launch, which is observed or found by trial */
    bool is_elementwise;  /* each output depends only on the inputs at its own index, so any shape will do */
    bool may_be_one_row;  /* the workload has a 1-D case, in which the second size is 1 */
    bool moves_elements;  /* it does no arithmetic, so any type of the right size serves */
    bool merges_colours;  /* it combines each pixel's three colours into one value */
    bool is_product; /* it multiplies two matrices, which may be column-major and scaled by alpha and beta */
    bool scales_inputs; /* a real argument multiplies an input, as in y = a * x + y */
    /* The arguments' names decide which size is which, since a swap would let a wrong kernel pass. */
    bool names_decide_sizes;
    bool may_work_in_place;     /* one array may be an input and then the output */
    bool may_overwrite_input;   /* a kernel may destroy its input, as the book's first reductions do */
    bool output_starts_at_zero; /* callers clear the output, so that a kernel may add to it */
    bool iterates; /* a right program may repeat one launch, with the same arguments, until it is done */
    bool addresses_ignore_values; /* its kernels' indices and branches do not depend on the data */
    bool host_adds_sections;      /* the host may finish the job by adding up what it downloads */
    bool host_may_finish;         /* it may finish the job in the array that it downloads to */

    /* The members below are for a workload whose integer inputs index its other arrays, as a sparse matrix's
     * do. A program's own indices are then kept. */
    const PbInputText *input_texts; /* ends with one that has no pattern */
    /* If the indices are all the input that there is, this judges a program's result as it stands. `verdict`
     * starts as zeros. */
    void (*judge_own_result)(const PbOwnResult *result, PbOwnVerdict *verdict);
    /* Otherwise the program gets our values, and this says whether the reference can safely use its indices.
     * It may sort or complete them. An input that the program does without is given as all -1. */
    bool (*structure_is_sound)(const PbProblem *problem, void *const *host);

    /* Optional: sets the counts that follow from the first two, which are sought among a program's numbers.
     */
    void (*complete_counts)(PbProblem *problem);
    /* Optional: whether the structure is padded. A program's first real input is then kept too, since its
     * zeros may mark the padding. */
    bool (*is_padded)(const PbProblem *problem);
    /* Optional: describes a mistake in the layout of a program's own arrays, or returns NULL. */
    const char *(*layout_mistake)(const PbProblem *problem, void *const *host);

    /* Settings under which code may do without the first buffer, as an ELL kernel does without row lengths.
     */
    const char *without_first_input;
    /* Settings under which there are more buffers, for code whose pointers fit no others. */
    const char *longer_layouts[PB_MAX_OTHER_VALUES];
    /* The names of an array that may come beside the first buffer's offsets, with the difference of each two.
     */
    const char *length_words;
    bool may_have_private_copies; /* a kernel may take an output with room for one copy for each block */
    bool has_filter; /* one input is small, and a launcher may find it in constant memory already */
    /* The byte with which a caller may have filled the output, where that is not 0: a search starts from -1.
     */
    int output_starts_as_byte;
    const PbStepLoop *step_loop;
    /* Integers that may come beside those of any signature, such as the output's width. */
    const PbNamedArgument *other_numbers;
    const char *cap;            /* the parameter that limits each output, which a second kernel may see to */
    const char *hardest_family; /* inputs that even a large program is given, such as reversed keys */
    /* The real numbers that code may take, such as the range of values that a histogram's bins cover. */
    const PbNamedArgument *real_numbers;
} PbForms;

/* Whether every index lies from 0 to `most`; and with `ascending`, whether none is less than the one before.
 */
bool pb_indices_are_sound(const int *indices, int64_t count, int64_t most, bool ascending);
/* Sorts a list of entries by row, as the references want it. `values` may be NULL. False if memory ran out.
 */
bool pb_sort_by_row(int *rows, int *columns, float *values, int64_t count);

/* Never returns NULL. A workload with no forms.c gets default forms, which recognise parameters by names such
 * as `radius`. */
const PbForms *pb_forms_of(const PbWorkload *workload);

#ifdef __cplusplus
}
#endif
#endif
