/* What a program's host code takes from outside: the files that it opens, and the seeds of its random
 * numbers. */
#include "bench/device/cpu/runtime/engine.h"
#include "bench/device/cpu/runtime/state.h"
#include "kernels/random.h"

#include <dlfcn.h>
#include <errno.h>
#include <time.h>
#include <unistd.h>

enum { FIRST_SECOND = 1700000000 };

/* The C++ library opens a std::ifstream with fopen or fopen64, by its version, and out of reach of a module's
 * --wrap. So the program has both functions itself, and the dynamic linker prefers them to the C library's.
 */
FILE *open_file(const char *path, const char *mode) __asm__("fopen64") __attribute__((visibility("default")));
FILE *open_small_file(const char *path, const char *mode) __asm__("fopen")
    __attribute__((visibility("default")));
/* A module is linked with --wrap for each of the following. The last gives std::random_device its numbers. */
FILE *__wrap_freopen(const char *path, const char *mode, FILE *stream);
time_t __wrap_time(time_t *also);
unsigned __wrap__ZNSt13random_device9_M_getvalEv(void *device);

static bool is_missing(const char *path, const char *mode) {
    return runtime.active && !runtime.in_call && !engine_is_in_kernel() && path && mode[0] == 'r' &&
           access(path, F_OK) != 0;
}

static FILE *open_missing(const char *path, const char *mode) {
    const RuntimeOptions *options = &runtime.options;
    FILE *file = options->open_missing ? options->open_missing(options->files_context, path, mode) : NULL;
    runtime.report->lacks_file |= !file;
    errno = ENOENT;
    return file;
}

FILE *open_file(const char *path, const char *mode) {
    FILE *(*real)(const char *, const char *);
    *(void **)&real = dlsym(RTLD_NEXT, "fopen64");
    return is_missing(path, mode) ? open_missing(path, mode) : real(path, mode);
}

FILE *open_small_file(const char *path, const char *mode) {
    return open_file(path, mode);
}

FILE *__wrap_freopen(const char *path, const char *mode, FILE *stream) {
    FILE *instead = is_missing(path, mode) ? open_missing(path, mode) : NULL;
    if (!instead)
        return freopen(path, mode, stream);
    const bool is_replaced = dup2(fileno(instead), fileno(stream)) >= 0;
    fclose(instead);
    return is_replaced ? stream : NULL;
}

time_t __wrap_time(time_t *also) {
    time_t now = time(NULL);
    if (runtime.active && runtime.options.repeats_seeds) {
        /* The first answer is the seed. Later ones still advance, for a loop that waits for the clock. */
        runtime.first_time = runtime.first_time ? runtime.first_time : now;
        now += FIRST_SECOND - runtime.first_time;
    }
    if (also)
        *also = now;
    return now;
}

unsigned __wrap__ZNSt13random_device9_M_getvalEv(void *device) {
    (void)device;
    struct timespec now = {0};
    if (!runtime.options.repeats_seeds)
        clock_gettime(CLOCK_REALTIME, &now);
    return (unsigned)pb_random_bits((uint64_t)now.tv_nsec, ++runtime.random_draws);
}
