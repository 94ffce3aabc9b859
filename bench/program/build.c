#include "bench/program/build.h"

#include "bench/base/encoding.h"
#include "bench/base/file.h"
#include "bench/base/hash.h"
#include "bench/base/memory.h"
#include "bench/compiler/cache.h"
#include "bench/compiler/driver.h"
#include "bench/compiler/module.h"
#include "bench/compiler/nvcc_agreement.h"
#include "bench/compiler/unset_locals.h"
#include "bench/program/device_rules.h"
#include "bench/program/lacking.h"
#include "bench/program/translate.h"
#include "bench/syntax/token.h"

#include <stdlib.h>

enum { MAX_PREPROCESSED_BYTES = 64 << 20 };

typedef struct SourceFile {
    Language language;
    char *path; /* the path of the file, or of its copy in UTF-8 */
    Words flags;
    Text preprocessed;
    char *translated;
    NvccAgreement *agreement;
} SourceFile;

typedef struct Build {
    Compiler compiler;
    char *folder;
    SourceFile *files;
    size_t count;
} Build;

static void add_all(Words *command, const Words *words) {
    for (size_t i = 0; i < words->count; i++)
        words_add(command, "%s", words->items[i]);
}

/* A whole program's instructions are never counted, so the coverage hooks that count them are left out. */
static void add_compiler(Words *command, const Build *build) {
    const Words *usual = &build->compiler.before;
    for (size_t i = 0; i < usual->count; i++)
        if (!text_starts_with(usual->items[i], "-fsanitize-coverage"))
            words_add(command, "%s", usual->items[i]);
}

static Language language_of(const char *path) {
    if (text_ends_with(path, ".c"))
        return LANGUAGE_C;
    return text_ends_with(path, ".cpp") || text_ends_with(path, ".cc") || text_ends_with(path, ".cxx")
               ? LANGUAGE_CPP
               : LANGUAGE_CUDA;
}

/* A compiler cannot read UTF-16, so it gets a copy that says where it came from. */
static bool find_readable_copy(const Build *build, const char *path, SourceFile *file, Error *error) {
    Text bytes = {0}, copy = {0};
    bool ok = file_read(path, MAX_FILE_BYTES, &bytes, error);
    file->path = text_format("%s%s", path[0] == '-' ? "./" : "", path);
    if (ok && bytes.length > 0 && memchr(bytes.data, '\0', bytes.length)) {
        char *folder = path_folder(path);
        words_add(&file->flags, "-I%s", folder);
        free(folder);
        text_set(&file->path, "%s/%zu-%s", build->folder, (size_t)(file - build->files), path_name(path));
        text_add(&copy, "#line 1 \"%.*s\"\n", (int)strcspn(path, "\"\\\n"), path);
        ok = encoding_to_utf8(bytes.data, bytes.length, &copy, error) &&
             file_replace(file->path, copy.data, copy.length, error);
        if (!ok)
            error_prefix(error, "%s: ", path);
    }
    text_free(&bytes);
    text_free(&copy);
    return ok;
}

/* nvcc compiles a file twice, for the host and for the device. Here one pass serves both, and takes the
 * branches that a GPU of nvcc's default architecture would. */
static bool preprocess(const Build *build, SourceFile *file, Error *error) {
    /* The bare name would first be sought in the current folder, where a project may keep a copy of CUDA's.
     */
    static const char *const cuda_flags[] = {"-includebench/device/cpu/language/include/cuda_runtime.h",
                                             TRANSLATE_PREPROCESSOR_FLAG, "-D__CUDACC__", "-D__NVCC__",
                                             "-D__CUDA_ARCH__=750"};
    char *output = path_join(build->folder, "preprocessed");
    Words command = {0};
    add_compiler(&command, build);
    add_all(&command, &file->flags);
    for (size_t i = 0; file->language == LANGUAGE_CUDA && i < sizeof cuda_flags / sizeof *cuda_flags; i++)
        words_add(&command, "%s", cuda_flags[i]);
    words_add(&command, "-E");
    words_add(&command, file->language == LANGUAGE_C ? "-xc" : "-xc++");
    if (file->language != LANGUAGE_CUDA)
        words_add(&command, "-fno-sanitize=all");
    if (file->language == LANGUAGE_C)
        words_add(&command, "-std=gnu17");
    words_add(&command, "%s", file->path);
    words_add(&command, "-o%s", output);
    const bool ok = compiler_run(&command, NULL, NULL, error) &&
                    file_read(output, MAX_PREPROCESSED_BYTES, &file->preprocessed, error);
    text_add_bytes(&file->preprocessed, "", 0);
    words_free(&command);
    free(output);
    return ok;
}

/* A C or C++ file holds only host code, which needs none of the checks that are meant for kernels. */
static bool compile(const Build *build, const SourceFile *file, const char *object, Text *unset,
                    Error *error) {
    const char *text = file->translated;
    char *path = text_format("%s.ii", object);
    Words command = {0};
    add_compiler(&command, build);
    if (file->language != LANGUAGE_CUDA)
        words_add(&command, "-fno-sanitize=all");
    if (file->language == LANGUAGE_C)
        words_add(&command, "-std=gnu17");
    words_add(&command, file->language == LANGUAGE_C ? "-xcpp-output" : "-xc++-cpp-output");
    words_add(&command, "-c");
    words_add(&command, "%s", path);
    words_add(&command, "-o%s", object);
    const bool ok = file_replace(path, text, strlen(text), error) &&
                    compiler_run_listing_unset(&command, NULL, unset, error);
    words_free(&command);
    free(path);
    return ok;
}

static bool make_module(const char *folder, const char *product, void *context, Error *error) {
    const Build *build = context;
    Words link = {0};
    Text unset = {0};
    add_compiler(&link, build);
    bool ok = true;
    for (size_t i = 0; ok && i < build->count; i++) {
        words_add(&link, "%s/%zu.o", folder, i);
        ok = compile(build, &build->files[i], link.items[link.count - 1], &unset, error);
    }
    words_add(&link, "-o%s", product);
    add_all(&link, &build->compiler.after);
    ok = ok && compiler_run(&link, NULL, NULL, error) && compiler_keep_unset_list(product, &unset, error);
    text_free(&unset);
    words_free(&link);
    return ok;
}

/* Combines our build's result with nvcc's verdicts. A file that nvcc refuses is wrong, whatever the C++
 * compiler says. If nvcc accepts every file, a failed build is blamed on the CPU device. */
static bool combine_with_nvcc(const Build *build, bool built, Error *error) {
    bool refused = false, all_accepted = true;
    for (SourceFile *file = build->files; file < build->files + build->count; file++) {
        Error refusal;
        const NvccVerdict verdict =
            file->agreement ? nvcc_agreement_finish(file->agreement, &refusal) : NVCC_NO_VERDICT;
        const bool breaks_rule = verdict == NVCC_NO_VERDICT && file->agreement &&
                                 !program_check_device_rules(file->preprocessed.data, &refusal);
        all_accepted &= verdict == NVCC_ACCEPTS;
        if (!refused && (verdict == NVCC_REFUSES || (built && breaks_rule))) {
            refused = true;
            *error = refusal;
        }
    }
    /* nvcc's front end does not count shared memory, nor does it link. */
    if (!built && !refused)
        program_explain_lack(error, all_accepted && !strstr(error->message, "KiB of __") &&
                                        !strstr(error->message, "multiple definition of `main"));
    return built && !refused;
}

char *program_build(const Words *files, const Words *flags, Error *error) {
    Build build = {.files = xcalloc(files->count, sizeof *build.files), .count = files->count};
    bool ok = compiler_open(&(DeviceInfo){.kind = DEVICE_CPU}, &build.compiler, error) &&
              (build.folder = folder_create_temporary(error));
    uint64_t key = compiler_key(&build.compiler, "a whole program", flags);
    for (size_t i = 0; ok && i < build.count; i++) {
        SourceFile *file = &build.files[i];
        file->language = language_of(files->items[i]);
        add_all(&file->flags, flags);
        ok = find_readable_copy(&build, files->items[i], file, error) && preprocess(&build, file, error);
        if (!ok)
            break;
        const uint64_t content = hash_text(file->language, file->preprocessed.data);
        file->translated = file->language == LANGUAGE_CUDA ? program_translate(file->preprocessed.data)
                                                           : xstrdup(file->preprocessed.data);
        key = hash_text(hash_bytes(key, &content, sizeof content), file->translated);
        if (file->language == LANGUAGE_CUDA)
            file->agreement = nvcc_agreement_start(file->path, &file->flags, content);
    }
    char *module = ok ? cache_obtain(key, ".so", make_module, &build, error) : NULL;
    if (!combine_with_nvcc(&build, module != NULL, error)) {
        free(module);
        module = NULL;
    }
    for (SourceFile *file = build.files; file < build.files + build.count; file++) {
        free(file->path);
        words_free(&file->flags);
        text_free(&file->preprocessed);
        free(file->translated);
    }
    if (build.folder)
        folder_remove(build.folder);
    free(build.folder);
    free(build.files);
    compiler_close(&build.compiler);
    return module;
}
