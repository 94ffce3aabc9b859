/* Describes an entry function and the ways to call it. An entry function is host code that does a workload's
 * whole job, such as `solve(A, B, C, N)`. */
#ifndef HOST_ENTRY_H
#define HOST_ENTRY_H

#include "bench/source/adapter/sizes.h"
#include "bench/source/host/pilot.h"

enum { MAX_ENTRY_PARAMETERS = 16, MAX_BINDINGS = 24 };

/* What is passed for one parameter. */
typedef struct EntryArgument {
    int buffer;          /* the index of the workload's buffer, or NONE */
    int starts_as;       /* the input that an in-place function finds in this output, or NONE */
    const char *formula; /* the C expression that is passed for anything but an array of ours */
    const char *meaning; /* what the user is told in its place, or NULL */
    bool is_scratch;     /* the pointer gets scratch memory, not one of the workload's buffers */
    bool holds_lengths;  /* it gets the differences of the first buffer's offsets */
    bool holds_answer;   /* the output is taken from wherever it points after the call */
} EntryArgument;

/* The launch that we generate for a bare kernel, so that it can be tested like an entry function. */
typedef struct KernelLaunch {
    PbDim3 block;       /* zero for a real entry function */
    int64_t tile[2];    /* the elements that a block covers along x and y; 0 along x for a single block */
    bool has_sections;  /* each block's part is a problem of its own */
    bool leaves_sums;   /* each block leaves one sum, and we add those up */
    int way;            /* the `way` of a PbStepLoop; or which side of a picture runs along x */
    int64_t sums_apart; /* where the sums are left in the input, the elements from one to the next; else 0 */
} KernelLaunch;

/* Whether the launch has a grid that grows with the size, and leaves nothing for other code to finish. */
static inline bool launch_does_whole_job(const KernelLaunch *launch) {
    return launch->tile[0] > 0 && !launch->has_sections && !launch->leaves_sums;
}

/* One way to call the function. Several may be plausible, and a small trial picks among them. */
typedef struct Binding {
    EntryArgument arguments[MAX_ENTRY_PARAMETERS];
    PbProblem problem; /* the problem, with the parameters that the pointers' types and the signature imply */
    const PbSignature *signature; /* NULL for a workload that has none */
    PbSizeRule rules[PB_MAX_SIZES];
    bool returns_output, clears_output, is_sites_form;
    bool guesses_settings; /* an argument such as `threadsPerBlock` gets a value of our choice */
    int symbol_buffer;     /* the input that goes to a bare kernel's array in constant memory, or NONE */
    KernelLaunch launch;
    int likelihood;
} Binding;

/* How `main` launched a kernel. */
typedef struct OwnLaunch {
    /* The first three are set only if that one launch did the whole job rightly. */
    int64_t blocks;
    PbProblem problem;
    bool may_follow_size; /* its one block is sized as in `<<<1, n>>>`, or may be if the size was ours */
    PbDim3 block;         /* zero if the size was ours, since the block may follow from it */
} OwnLaunch;

/* The program's size, where a bare kernel reads it as a constant. */
typedef struct OwnSize {
    const char *name; /* NULL if the kernel reads no such constant */
    int64_t written;
    int64_t tried; /* the value that it has in our copy; 0 if it is too large and cannot be changed */
} OwnSize;

typedef struct Entry {
    Unit *unit;
    const Sweep *sweep;
    const Request *request;
    const Declaration *function;
    const char *name;
    /* It is called `solve` or `solution`, or --entry names it, so it is certainly an entry function. */
    bool is_named;
    const Inference *kernel; /* what was inferred about a bare kernel; NULL for a host function */
    OwnLaunch observed;      /* how `main` launched the bare kernel, or zeros */
    OwnSize own_size;

    const Inference *instance; /* holds the arguments of a template; else NULL */
    bool is_step;              /* a bare kernel that takes something of the workload's PbStepLoop */
    const Argument *parameters;
    size_t parameter_count; /* not counting trailing parameters that have default values */
    int position_count;     /* the parameters as they are declared, where a struct counts as one */
    bool uploads_struct; /* it is a kernel that takes a pointer to a struct, which must be in device memory */
    bool is_on_host[MAX_ENTRY_PARAMETERS];
    bool is_managed[MAX_ENTRY_PARAMETERS]; /* both the host and the kernels use it */
    /* It is declared as `float **data`, `float *&data` or `float &sum`, and counts as a plain pointer. */
    bool is_indirect[MAX_ENTRY_PARAMETERS];
    bool is_vector[MAX_ENTRY_PARAMETERS]; /* a std::vector, which counts as a pointer to host memory */
    bool
        is_unused[MAX_ENTRY_PARAMETERS]; /* such a vector that the function never names; it is passed empty */
    Binding *bindings;                   /* the likeliest first */
    size_t binding_count;
    const char *question; /* the reason why no binding was found, or NULL */
} Entry;

/* parameters.c. Sets `parameters` and their counts. Returns false if one is of a kind that cannot be passed.
 */
bool entry_read_parameters(Entry *entry);
bool entry_takes_vectors(const Entry *entry);
/* Whether the function, or any function that it calls, has one of the words. */
bool entry_mentions(const Entry *entry, const char *words);
/* Whether they have a member such as `threadIdx.y`. */
bool entry_names_member(const Entry *entry, const char *variable, const char *member);
/* The first in the list that the parameter's name fits, or NULL. The list may be NULL. */
const PbNamedArgument *argument_by_name(const PbNamedArgument *list, const Argument *parameter);
/* What a bare kernel gets for this parameter from the workload's PbStepLoop, or NULL. */
const PbNamedArgument *entry_step_argument(const Entry *entry, const Argument *parameter);

/* plain_arguments.c */
/* The formula of an argument that can be bound without a signature, or else NULL. */
const char *plain_formula(const Entry *entry, const Argument *parameter, bool is_first_real);

typedef struct UsualSetting {
    const char *value;   /* NULL if the argument is no setting */
    const char *meaning; /* as in EntryArgument */
    bool is_guess;       /* the function may rightly fail with this value */
    bool is_switch;      /* its other value is worth a binding too */
} UsualSetting;

/* A value for a launcher's argument that says how to do the job, as `int threadsPerBlock` and `bool
 * use_shared` do. */
UsualSetting usual_setting(const Entry *entry, const Argument *parameter, bool switches_on);

/* binding.c. Finds the plausible bindings, or sets `question` and returns false. The caller sets the members
 * up to `own_size`. `problem` holds the parameter values that were inferred from the kernels. */
bool entry_bind(Entry *entry, const PbProblem *problem);
/* Whether the function gets this parameter's value through an argument. */
bool binding_passes(const Entry *entry, const Binding *binding, int param);
/* Whether it takes one of the workload's `longer_layouts`. */
bool binding_guesses_layout(const Entry *entry, const Binding *binding);
/* Whether the workload counts integers, and the function takes them as reals. */
bool binding_counts_reals(const Entry *entry, const Binding *binding);
/* The parameter that gets the output, or NULL. */
const Argument *binding_output(const Entry *entry, const Binding *binding);
/* Describes a binding for the user, as in "A=a, B=b, C=c, N=n". */
const char *binding_describe(const Entry *entry, const Binding *binding);

/* launches.c */
/* Replaces a bare kernel's bindings by one for each launch that it may be written for. */
void entry_add_launches(Entry *entry);
/* The elements for which a bare kernel's block surely has both threads and shared memory. */
int64_t entry_room_of_block(const Entry *entry, PbDim3 block);
/* Whether the file itself shows the kernel's block, or any block will do. */
bool entry_block_is_known(const Entry *entry);
/* Whether a bare kernel strides over its grid, and so should give one answer whatever the grid's size. */
bool entry_takes_any_grid(const Entry *entry);
/* Whether a bare kernel is a sum that strides over its grid. Its partial sums must add up on any grid. */
bool entry_is_strided_sum(const Entry *entry);
/* The array in constant memory that the code reads and that its caller would fill, or NULL. */
const Declaration *entry_symbol(const Entry *entry);

/* pointers.c */
/* Adds a binding, with no numbers yet, for each plausible way to give the pointers their buffers. */
bool entry_bind_pointers(Entry *entry, const PbProblem *problem);
/* Whether a pointer's elements must be converted to and from the buffer's. */
bool needs_conversion(const PbForms *forms, Type type, const PbBuffer *buffer);

/* entry_call.c */
/* What every call in one module has in common. */
typedef struct CallNeeds {
    bool keeps_memory; /* as in EntryCode */
    int shared_bytes;  /* the dynamic shared memory of a bare kernel */
} CallNeeds;

/* Adds the statement of an adapter that prepares the arguments, makes the call and collects the output. */
void text_add_entry_call(Text *text, const Entry *entry, const Binding *binding, CallNeeds needs);

/* entry_code.c */
typedef struct EntryCode {
    const char *source; /* of the module; NULL if it needs a GPU and is meant for the CPU device */
    const char *alone;  /* the function and what it uses, with no adapter */
    bool keeps_memory;  /* a static variable may hold on to an allocation between calls */
    bool waits;         /* on a GPU it waits for the device, so it cannot be queued behind the gate */
} EntryCode;

/* With `only` NULL the module holds every binding, and its variable BINDING_SYMBOL picks one. */
EntryCode entry_code(const Entry *entry, const Binding *only);

#endif
