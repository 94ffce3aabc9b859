#include "bench/program/lacking.h"

#include "bench/base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* A name or a header that starts with `prefix` belongs to `part`. */
typedef struct Lack {
    const char *prefix, *part;
} Lack;

static const Lack lacks[] = {
    {"cublas", "cuBLAS"},
    {"cudnn", "cuDNN"},
    {"cufft", "cuFFT"},
    {"curand", "cuRAND"},
    {"cusolver", "cuSOLVER"},
    {"cusparse", "cuSPARSE"},
    {"npp", "NPP"},
    {"nccl", "NCCL"},
    {"nvrtc", "NVRTC"},
    {"thrust", "Thrust"},
    {"cub/", "CUB"},
    {"cutlass", "CUTLASS"},
    {"cute/", "CuTe"},
    {"cuda/", "libcu++"},
    {"torch/", "PyTorch"},
    {"ATen/", "PyTorch"},
    {"nvcuda", "tensor cores in TF32 or FP64"},
    {"wmma", "tensor cores in TF32 or FP64"},
    {"cuda_fp8", "8-bit floats"},
    {"cuda_gl", "OpenGL"},
    {"tex1D", "textures"},
    {"tex2D", "textures"},
    {"tex3D", "textures"},
    {"cudaTexture", "textures"},
    {"cudaResourceDesc", "textures"},
    {"cudaChannelFormat", "textures"},
    {"cudaCreateChannelDesc", "textures"},
    {"cudaMallocArray", "textures"},
    {"cudaSurface", "surfaces"},
    {"surf2D", "surfaces"},
    {"cudaGraph", "graphs that are built node by node"},
    {"cudaKernelNode", "graphs that are built node by node"},
    {"cudaMemPool", "memory pools"},
    {"cudaIpc", "sharing between processes"},
    {"cudaLaunch", "extended launches"},
    {"cudaStreamAttr", "streams' attributes"},
    {"__cluster", "clusters"},
    {"__cvta", "inline PTX"},
    {"CUdevice", "the driver API"},
    {"CUcontext", "the driver API"},
    {"CUresult", "the driver API"},
    {"CUmodule", "the driver API"},
    {"cuInit", "the driver API"},
    {"CUtensorMap", "the driver API"},
};

static const char *part_of(const char *name) {
    for (size_t i = 0; i < sizeof lacks / sizeof *lacks; i++)
        if (text_starts_with(name, lacks[i].prefix))
            return lacks[i].part;
    return NULL;
}

/* A library's own header may be found, and fail: "/usr/include/thrust/sort.h:12". */
static const char *part_of_header(const char *place) {
    const char *inner = strstr(place, "/include/");
    for (; inner; inner = strchr(inner + 1, '/'))
        if (part_of(inner + 1))
            return part_of(inner + 1);
    return NULL;
}

/* The first thing that the message quotes. GCC's quotes depend on the locale. */
static char *first_quoted(const char *message) {
    const char *quote = strpbrk(message, "'\xe2");
    const char *start = !quote ? "" : quote + (*quote == '\'' ? 1 : strnlen(quote, strlen("‘")));
    return text_format("%.*s", (int)strcspn(start, "'\xe2"), start);
}

/* "'cudaMaloc' was not declared in this scope; did you mean 'cudaMalloc'?" is the program's fault. A call
 * that is near to none of the CPU device's is more likely one that it lacks. */
static bool is_unknown_call(const char *name, const char *message) {
    enum { LONGEST_SLIP = 2 };
    const bool has_verb = strlen(name) > strlen("cudaStatus"); /* which is a common name for a variable */
    if (!text_starts_with(name, "cuda") || !isupper((unsigned char)name[4]) || !has_verb ||
        !strstr(message, "declared"))
        return text_starts_with(name, "cudaDeviceProp") && strstr(message, "no member");
    const char *advice = strstr(message, "did you mean");
    char *meant = first_quoted(advice ? advice : "");
    const size_t length = strlen(name), other = strlen(meant), shorter = length < other ? length : other;
    size_t same = 0;
    while (same < shorter && tolower((unsigned char)name[same]) == tolower((unsigned char)meant[same]))
        same++;
    for (size_t back = 1; same < shorter && tolower((unsigned char)name[length - back]) ==
                                                tolower((unsigned char)meant[other - back]);
         back++)
        same++;
    free(meant);
    return (length > other ? length : other) - same > LONGEST_SLIP;
}

static void explain(Error *error, const char *place, const char *message, bool nvcc_accepts) {
    const char *absence = strstr(message, ": No such file") ? strstr(message, ": No such file")
                                                            : strstr(message, " file not found");
    char *name = absence && !strchr(message, '\'') ? text_format("%.*s", (int)(absence - message), message)
                                                   : first_quoted(message);
    const char *part = part_of(name);
    if (text_equal(name, "asm") || text_ends_with(message, " (asm)") || strstr(message, " in asm"))
        error_set(error, EXIT_INPUT, "%sThe program uses inline PTX, which needs a GPU.", place);
    else if (part_of_header(place))
        error_set(error, EXIT_INPUT, "The program uses %s, which the CPU device lacks. It needs a GPU.",
                  part_of_header(place));
    else if (part)
        error_set(error, EXIT_INPUT,
                  "%sThe program uses %s (%s), which the CPU device lacks. It needs a GPU.", place, part,
                  name);
    else if (absence)
        error_set(error, EXIT_INPUT, "%sThe header %s was not found. Name its folder with -I.", place, name);
    else if (nvcc_accepts || strstr(message, "the CPU device has no") ||
             strstr(message, "cooperative_groups"))
        error_set(error, EXIT_INPUT, "%sThe CPU device lacks something that the program uses: %s", place,
                  message);
    else if (is_unknown_call(name, message))
        error_set(error, EXIT_INPUT,
                  "%sThe CPU device lacks something that the program uses, unless it is misspelt: %s", place,
                  message);
    free(name);
}

void program_explain_lack(Error *error, bool nvcc_accepts) {
    const char *first = strstr(error->message, "error: "), *assembler = strstr(error->message, "Error: ");
    first = first && (!assembler || first < assembler) ? first : assembler;
    if (!first || error->status != EXIT_KERNEL)
        return;
    const char *line = first;
    while (line > error->message && line[-1] != '\n')
        line--;
    const char *place_end = strstr(line, ": ");
    const bool has_place = place_end < first && !text_starts_with(line, ADDED_LINES);
    char *place = text_format("%.*s%s", has_place ? (int)(place_end - line) : 0, line, has_place ? ": " : "");
    first += strlen("error: ");
    char *message = text_format("%.*s%s", (int)strcspn(first, "\n"), first,
                                first - strlen("error: ") == assembler ? " (asm)" : "");
    /* Where CUDA's headers lie among the system's, a library's header brings them in, and they clash with
     * ours. */
    char *includers =
        text_format("%.*s", strstr(place, "/include/") ? (int)(line - error->message) : 0, error->message);
    explain(error, part_of_header(includers) ? includers : place, message, nvcc_accepts);
    free(includers);
    free(message);
    free(place);
}
