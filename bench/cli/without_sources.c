#include "bench/cli/files.h"
#include "bench/source/source.h"
__attribute__((weak)) const Option file_options[] = {{0}};
__attribute__((weak)) bool files_to_config(const Arguments *a, bool w, Config *c, Error *e) {
    (void)a, (void)w, (void)c;
    return fail(e, EXIT_INPUT, "this build cannot compile .cu files");
}
__attribute__((weak)) bool files_write_feedback(const Results *r, const char *f, Error *e) {
    (void)r, (void)f, (void)e;
    return true;
}
__attribute__((weak)) bool sources_prepare(Config *c, const DeviceInfo *d, Error *e) {
    (void)c, (void)d, (void)e;
    return true;
}
