/* A workload as the harness sees it: sizes, parameters, buffers, inputs, an oracle and a table of variants.
 */
#ifndef PB_WORKLOAD_H
#define PB_WORKLOAD_H

#include "kernels/contract.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum PbType { PB_U8, PB_I32, PB_U32, PB_BF16, PB_F32, PB_F64 } PbType;

typedef enum PbRole {
    PB_INPUT,
    PB_OUTPUT,
    PB_INOUT, /* filled like an input before each checked launch, and checked like an output */
} PbRole;

/* How an output is compared, and so what `reference` writes for it. */
typedef enum PbTolerance {
    PB_EXACT,     /* equal values; `value` has the buffer's type */
    PB_ONE_LEVEL, /* integers that may be one off, which is counted; `value` has the buffer's type */
    PB_BOUNDED,   /* |got - value| <= bound, element by element; `value` is double */
} PbTolerance;

/* A row-major array: ((z * extent.y + y) * extent.x + x) * channels + channel. */
typedef struct PbBuffer {
    const char *name;
    PbRole role;
    PbType type;
    PbDim3 extent; /* unused dimensions are 1 */
    int channels;
    PbTolerance tolerance;
    int64_t border;       /* width of the frame that PB_INTERIOR_ONLY and `border_optional` refer to */
    bool border_optional; /* a kernel may leave the whole frame unwritten */
} PbBuffer;

/* Which inputs to make. The same draw always gives the same bytes, on any number of threads. */
typedef struct PbDraw {
    uint64_t seed;
    /* false: the inputs that are timed. true: those of the check that follows, which must differ from them
     * and may be of another kind, such as small integers that allow an exact comparison. */
    bool second;
} PbDraw;

typedef struct PbExpected {
    void *value;
    float *bound; /* PB_BOUNDED only */
} PbExpected;

typedef struct PbCost {
    double flops, bytes;
    double steps; /* inner-loop steps of the textbook kernel: decides what the CPU device can finish */
} PbCost;

typedef enum PbParamKind { PB_INTEGER, PB_REAL, PB_CHOICE, PB_WORD } PbParamKind;

typedef struct PbParam {
    const char *name;
    const char *summary;
    PbParamKind kind;
    PbValue fallback;           /* the default */
    double min, max;            /* PB_INTEGER and PB_REAL */
    const char *const *choices; /* PB_CHOICE; ends with NULL */
    bool quiet;                 /* left out of a case's id while at its default, so that old ids hold */
} PbParam;

enum {
    PB_OWN_BLOCK = 1 << 0,     /* picks its block shape, and so runs once a size */
    PB_VENDOR = 1 << 1,        /* a library's routine: the baseline of its workload */
    PB_GPU_ONLY = 1 << 2,      /* inline PTX, or hardware that the CPU device lacks */
    PB_INTERIOR_ONLY = 1 << 3, /* has another edge rule: the output's border is not compared */
    PB_ANY_ALIGNMENT = 1 << 4, /* takes buffers aligned only to their element, and is checked with such */
};

typedef struct PbVariant {
    const char *name;
    const char *symbol; /* the name given to PB_KERNEL */
    const char *idea;   /* what this rung adds, in a few words */
    unsigned flags;
    const char *when;  /* NULL, or "param=choice": rows that share a name differ in this */
    int tensor_passes; /* tensor-core products for each product of the workload; 0 on CUDA cores */
} PbVariant;

typedef struct PbWorkload PbWorkload;
struct PbWorkload {
    const char *name;
    const char *summary;
    const char *const *aliases; /* other spellings; NULL, or a list that ends with NULL */
    const char *kernel_words;   /* NULL, or what the name of a user's kernel for it may hold: "gray luma" */

    int size_count;
    const char *size_keys[PB_MAX_SIZES];
    int axes[3]; /* the size that the columns, rows and planes of the data run along, or PB_NO_AXIS */
    int param_count;
    const PbParam *params;
    int variant_count;
    const PbVariant *variants; /* the ladder from its lowest rung, then the libraries */

    int64_t default_sizes[4]; /* bare sizes, the first small enough for the CPU device; 0 ends the list */
    PbDim3 default_blocks[8]; /* a zero block ends the list */
    bool takes_image;         /* buffer 0 is a picture of size[0] by size[1], and so is the output */
    bool fixed_data;          /* inputs and answer come from files: no other size or draw can be checked */
    const void *context;      /* for a workload that is made at run time */

    /* Optional: refuses parameters, or combinations of them, that the table above cannot. */
    bool (*validate)(const PbWorkload *self, const PbProblem *problem, PbMessage *why);
    /* Optional, for a workload that is defined at some sizes only: raises `problem` to the nearest one. */
    void (*admit)(const PbWorkload *self, PbProblem *problem);
    /* Describes the buffers and returns their number. */
    int (*buffers)(const PbWorkload *self, const PbProblem *problem, PbBuffer *buffers);
    PbCost (*cost)(const PbWorkload *self, const PbProblem *problem);
    /* Fills host[i] for each buffer that is not a PB_OUTPUT. */
    void (*fill)(const PbWorkload *self, const PbProblem *problem, PbDraw draw, void *const *host);
    /* Fills expected[i] for each buffer that is not a PB_INPUT. False if it ran out of memory. */
    bool (*reference)(const PbWorkload *self, const PbProblem *problem, PbDraw draw, void *const *host,
                      const PbExpected *expected);
    /* Optional, and asked about small wrong cases only: `host` holds the inputs and the kernel's output.
     * True if that output is the answer to a neighbouring problem (other weights, another edge rule). */
    bool (*recognise)(const PbWorkload *self, const PbProblem *problem, void *const *host, PbMessage *what);
};

#define PB_COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

static inline int64_t pb_type_bytes(PbType type) {
    return type == PB_U8 ? 1 : type == PB_BF16 ? 2 : type == PB_F64 ? 8 : 4;
}

static inline int64_t pb_buffer_elements(const PbBuffer *buffer) {
    return pb_volume(buffer->extent) * buffer->channels;
}

static inline int64_t pb_buffer_bytes(const PbBuffer *buffer) {
    return pb_buffer_elements(buffer) * pb_type_bytes(buffer->type);
}

#ifdef __cplusplus
}
#endif
#endif
