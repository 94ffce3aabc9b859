#include "bench/source/module/compile.h"

#include "bench/base/file.h"
#include "bench/base/hash.h"
#include "bench/base/memory.h"
#include "bench/source/cache.h"
#include "bench/source/module/adapter.h"
#include "config.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifndef PMPP_CPU_COMPILER /* built without the CPU device, which then never opens */
#define PMPP_CPU_COMPILER "c++"
#define PMPP_CPU_FLAGS ""
#define PMPP_CPU_LIBRARIES ""
#endif

enum { COMPILE_SECONDS = 300, MOST_LINES = 24 };

static void add_words(Words *words, const char *list) {
    for (; *list; list += strspn(list, " ")) {
        const int length = (int)strcspn(list, " ");
        words_add(words, "%.*s", length, list);
        list += length;
    }
}

static bool hash_headers(uint64_t *hash, const char *root, Error *error) {
    Text pattern = {0};
    for (const char *c = root; *c; c++)
        text_add(&pattern, "%s%c", strchr("*?[]{},\\", *c) ? "\\" : "", *c);
    text_add(&pattern, "/kernels/{,adapter/,emulation/,emulation/include/,emulation/include/*/}*.{h,cuh}");
    glob_t found = {0};
    bool ok = true;
    glob(pattern.data, GLOB_BRACE, NULL, &found);
    for (size_t i = 0; ok && i < found.gl_pathc; i++)
        ok = hash_file(hash, found.gl_pathv[i], error);
    globfree(&found);
    text_free(&pattern);
    return ok;
}

/* A GPU that is newer than nvcc gets the PTX of the nearest one before it, as in the build. */
static void add_architecture(Words *words, int arch) {
    static const int known[] = {PMPP_NVCC_ARCHS};
    int nearest = 0;
    for (int i = 0; i < PB_COUNT(known); i++)
        nearest = known[i] <= arch && known[i] > nearest ? known[i] : nearest;
    const char *variety = arch == 90 ? "a" : ""; /* which adds wgmma, and takes nothing away */
    if (nearest > 0 && nearest != arch)
        words_add(words, "-gencode=arch=compute_%d,code=compute_%d", nearest, nearest);
    else
        words_add(words, "-gencode=arch=compute_%d%s,code=sm_%d%s", arch, variety, arch, variety);
}

static void add_flags(Compiler *compiler, const DeviceInfo *device, const char *root) {
    Words *words = &compiler->before;
    if (device->kind == DEVICE_CPU) {
        add_words(words, PMPP_CPU_FLAGS " -w -Wno-narrowing -fmax-errors=3 -gdwarf-4 -g1");
        words_add(words, "-I%s/kernels/emulation/include", root);
        add_words(&compiler->after, PMPP_CPU_LIBRARIES);
    } else {
        add_words(
            words,
            "-std=c++17 -O3 -lineinfo -w --expt-relaxed-constexpr -Xcompiler -fPIC,-fvisibility=hidden");
        add_architecture(words, (int)device->arch);
    }
    words_add(words, "-I%s", root);
    compiler->suffix = device->kind == DEVICE_CPU ? "cpp" : "cu";
}

bool compiler_open(const DeviceInfo *device, Compiler *compiler, Error *error) {
    *compiler = (Compiler){0};
    const bool is_cpu = device->kind == DEVICE_CPU;
    char *program = is_cpu ? path_of_tool(PMPP_CPU_COMPILER, "c++") : path_of_tool(PMPP_NVCC, "nvcc");
    char *root = path_of_data(ADAPTER_HEADER);
    bool ok =
        program
            ? root ||
                  fail(error, EXIT_MACHINE,
                       ADAPTER_HEADER " is not installed: set PMPP_BENCH_DATA to the folder that holds it")
            : fail(
                  error, EXIT_MACHINE,
                  is_cpu
                      ? "a kernel is built for the CPU device by a C++ compiler, and there is none on the PATH"
                      : "a kernel is built for the GPU by nvcc, which is not on the PATH; --device cpu needs none");
    if (ok) {
        root[strlen(root) - strlen("/" ADAPTER_HEADER)] = '\0';
        words_add(&compiler->before, "%s", program);
        add_flags(compiler, device, root);
        compiler->hash = cache_hash_program(0, program);
        ok = hash_headers(&compiler->hash, root, error);
    }
    free(program);
    free(root);
    return ok;
}

void compiler_close(Compiler *compiler) {
    words_free(&compiler->before);
    words_free(&compiler->after);
}

uint64_t compiler_key(const Compiler *compiler, const char *source, const Words *flags) {
    uint64_t hash = hash_text(compiler->hash, source);
    const Words *const lists[] = {&compiler->before, flags, &compiler->after};
    for (int list = 0; list < PB_COUNT(lists); list++)
        for (size_t i = 0; i < lists[list]->count; i++)
            hash = hash_text(hash, lists[list]->items[i]);
    return hash;
}

typedef struct Build {
    const Compiler *compiler;
    const char *source;
    const Words *flags;
    Text *report; /* receives what the compiler prints, or NULL */
} Build;

static bool refuse_source(const ProcessOutcome *outcome, Error *error) {
    char *output = text_printable(outcome->output.data ? outcome->output.data : "");
    char *end = output;
    for (int line = 0; line < MOST_LINES && *end; line++)
        end += strcspn(end, "\n") + (strchr(end, '\n') != NULL);
    *end = '\0';
    if (outcome->timed_out)
        error_set(error, EXIT_KERNEL, "error: the compiler took over %d s", COMPILE_SECONDS);
    else
        error_set(error,
                  strstr(output, "No space left on device") || strstr(output, "nvcc fatal") ? EXIT_MACHINE
                                                                                            : EXIT_KERNEL,
                  "%s", output);
    free(output);
    return false;
}

static bool make_module(const char *folder, const char *product, void *context, Error *error) {
    const Build *build = context;
    char *path = text_format("%s/kernel.%s", folder, build->compiler->suffix);
    Words command = {0};
    const Words *const lists[] = {&build->compiler->before, build->flags, &build->compiler->after};
    for (int list = 0; list < PB_COUNT(lists); list++) {
        if (lists[list] == &build->compiler->after) {
            words_add(&command, build->report ? "-cubin" : "-shared");
            words_add(&command, "%s", path_name(path));
            words_add(&command, "-o");
            words_add(&command, "%s", path_name(product));
        }
        for (size_t i = 0; i < lists[list]->count; i++)
            words_add(&command, "%s", lists[list]->items[i]);
    }
    ProcessOutcome outcome = {0};
    const bool ok = file_replace(path, build->source, strlen(build->source), error) &&
                    process_run(command.items, folder, COMPILE_SECONDS, &outcome, error) &&
                    (outcome.status == 0 || refuse_source(&outcome, error));
    if (ok && build->report)
        text_add_bytes(build->report, outcome.output.data, outcome.output.length);
    text_free(&outcome.output);
    words_free(&command);
    free(path);
    return ok;
}

char *compiler_build(const Compiler *compiler, const char *source, const Words *flags, Error *error) {
    Build build = {compiler, source, flags, NULL};
    return cache_obtain(compiler_key(compiler, source, flags), ".so", make_module, &build, error);
}

bool compiler_report(const Compiler *compiler, const char *source, Text *report, Error *error) {
    Words flags = {0};
    add_words(&flags, "-Xptxas -v");
    char *folder = folder_create_temporary(error);
    const bool ok =
        folder && make_module(folder, "kernel.cubin", &(Build){compiler, source, &flags, report}, error);
    if (folder)
        folder_remove(folder);
    free(folder);
    words_free(&flags);
    return ok;
}
