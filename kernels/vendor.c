#include "kernels/vendor.h"

#include <dlfcn.h>
#include <stdio.h>

/* Tries the loader's own search, then the folders that the build took the library's headers from. */
static void *open_library(const char *library, int major) {
    static const char *const folders[] = {"", PB_VENDOR_FOLDERS};
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++) {
        char path[4096];
        snprintf(path, sizeof path, "%slib%s.so.%d", folders[i], library, major);
        void *handle = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
        if (handle)
            return handle;
    }
    return NULL;
}

void *pb_vendor_function(const char *library, int major, const char *name, PbMessage *why) {
    void *handle = open_library(library, major);
    void *function = handle ? dlsym(handle, name) : NULL;
    if (!handle)
        pb_refuse(why, "lib%s.so.%d was not found: install it, or add its folder to LD_LIBRARY_PATH", library,
                  major);
    else if (!function)
        pb_refuse(why, "lib%s.so.%d has no %s", library, major, name);
    return function;
}
