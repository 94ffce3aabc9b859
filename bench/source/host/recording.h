/* Records what a program's `main` does with the device, through the CPU device's runtime. A recording holds
 * no pointers, since a child process writes it into memory that the parent shares. */
#ifndef HOST_RECORDING_H
#define HOST_RECORDING_H

#include "bench/device/cpu/runtime/host.h"
#include "kernels/forms.h"

enum { MAX_ARRAYS = 64, MAX_RECORDED_LAUNCHES = 512, MAX_DOWNLOADS = 256, MAX_RECORDED_NUMBERS = 10 };

/* A bit for each array. */
typedef uint64_t ArraySet;

static inline ArraySet array_bit(int array) {
    return (ArraySet)1 << (array & (MAX_ARRAYS - 1));
}

/* An allocation, or a variable in device memory. They are numbered in the order in which they are first used.
 */
typedef struct RecordedArray {
    char name[48];
    char parameter[48]; /* that of the first kernel which took it, where that is known */
    int64_t bytes;
    int64_t uploaded_bytes;   /* the offset just past the last byte that the host has set */
    int element_bytes;        /* 0 if no kernel's parameter shows the type */
    int struct_bytes;         /* of each element, if a kernel takes them as structs */
    int upload_line;          /* of the last copy to it from the host before any launch used it; or 0 */
    uintptr_t upload_source;  /* the host address of that copy */
    uint64_t upload_hash;     /* of what it copied */
    int64_t first_unset_byte; /* the first of that copy which nothing had written, or -1 */
    int64_t nonzero_bytes;    /* the offset just past its last word that is not zero */
    uint32_t largest_word;    /* of that copy, read as unsigned integers */
    bool is_real, is_unsigned;
    bool is_symbol, is_managed, is_pitched;
    bool holds_pointers; /* it is a struct that points to other arrays */
    bool is_set;         /* a copy or a memset filled it before any launch used it */
    bool is_reused;      /* after a launch has used it, data of another length is uploaded to it */
    bool is_changed;     /* a launch or a copy within the device changed it */
} RecordedArray;

/* An array whose type no kernel's parameter shows is taken to hold ints. */
static inline int element_bytes_of(const RecordedArray *array) {
    return array->element_bytes > 0 ? array->element_bytes : (int)sizeof(int);
}

/* A launch, or a copy within the device, whose `kernel` is empty. When the table is full, its last record
 * stands for all later launches too. */
typedef struct RecordedLaunch {
    char kernel[96];
    int64_t first, last; /* the range of launches and copies that it stands for, counted from the start */
    ArraySet arrays;
    int64_t integers[MAX_RECORDED_NUMBERS];
    double reals[MAX_RECORDED_NUMBERS];
    int integer_count, real_count;
    int64_t blocks;
    PbDim3 block;
    uint64_t shape; /* a hash of its kernel, grid and numbers */
    bool is_partly_run;
    int64_t
        fresh_bytes; /* of the longest upload since the launch before, unless that only returned a download */
} RecordedLaunch;

typedef struct Download {
    int array, line;
    int64_t offset, bytes;
    int launches_before; /* the number of launch records made before this download */
} Download;

/* A result that was judged on the program's own data. */
typedef struct OwnResult {
    PbOwnVerdict verdict;
    int array;
    Download download; /* of 0 bytes if it was judged where it lies */
} OwnResult;

typedef struct Recording {
    RecordedArray arrays[MAX_ARRAYS];
    RecordedLaunch launches[MAX_RECORDED_LAUNCHES];
    Download downloads[MAX_DOWNLOADS];
    int array_count, launch_count, download_count;
    double latest_launch_time;         /* when the latest launch began, by now_seconds */
    bool reads_input_first;            /* it read from its standard input before some launch */
    bool reads_stand_in;               /* it was given a text in place of a missing file */
    OwnResult own_results[MAX_ARRAYS]; /* the latest in each array */
    OwnResult earlier_result;          /* the most decisive of those that they replaced */
} Recording;

/* A second run of the program, in which our inputs take the place of its own for one stretch of launches. */
typedef struct Substitution {
    int64_t first, last; /* the first and last launch, numbered as in RecordedLaunch */
    /* The number of launches may depend on the data. The stretch then ends with a download of the output: the
     * last of all if the program copies it back after every step, and otherwise the next. */
    bool ends_at_download, ends_at_last_download;
    /* The host may finish the job in the array that it downloads to. `after` then gets what it makes of it.
     */
    bool follows_host;
    /* Our input for each array, as long as the program's upload; NULL leaves the array alone. */
    const void *input[MAX_ARRAYS];
    int64_t input_bytes[MAX_ARRAYS];
    void *kept[MAX_ARRAYS]; /* shared memory that receives the program's own input, or NULL */
    int output;
    int64_t output_offset, output_bytes;
    /* These point to shared memory that receives the output before the first launch and after the last. */
    unsigned char *before, *after;
    bool *is_done;
} Substitution;

/* Watches one run. It fills `recording`, and makes the substitution too unless that is NULL. */
typedef struct Recorder {
    Recording *recording;
    const Substitution *substitution;
    const char *(*parameter_name)(const void *context, const char *kernel, int position); /* optional */
    const void *context;
    unsigned char *base[MAX_ARRAYS]; /* each array's address, or NULL once it is freed */
    uint64_t content[MAX_ARRAYS];    /* a hash of each array, taken before a launch */
    int uses[MAX_ARRAYS];
    int64_t place;
    uint64_t downloaded;   /* a hash of the last download that was more than a flag */
    int64_t fresh_bytes;   /* as in RecordedLaunch, for the next one */
    uint64_t last_call;    /* a hash of the last launch and its pointers */
    int repeats;           /* how often that launch was repeated with nothing in between */
    bool may_skip_repeats; /* true unless the workload is solved by repeating a launch */
    bool is_partly_run;
    bool has_timer; /* ITIMER_PROF is running, and is stopped when the device is first used */

    const unsigned char *host_copy; /* where the output was downloaded to, while that is being followed */
    bool has_followed_host;

    /* The members below serve own_results.c. */
    const PbWorkload *judged_as; /* NULL unless results are judged during the run */
    ArraySet unjudged;
    ArraySet partners[MAX_ARRAYS]; /* the arrays that each has been launched with */
    RecordedLaunch last_launch[MAX_ARRAYS];
    uint64_t judged_content[MAX_ARRAYS];
} Recorder;

RuntimeObserver recorder_observer(Recorder *recorder);
/* Takes the host's copy of the output if it has changed since the download. This is done whenever device
 * memory or that copy is freed, and the caller does it once more when the program has ended. */
void recorder_look_at_host_copy(Recorder *recorder);

#endif
