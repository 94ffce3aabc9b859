/* Lets the nvcc of CUDA 13 build a copy of code that was written for an earlier toolkit. Such code is not
 * wrong, and the CPU device has most of these names anyway. */
#include "bench/source/module/copy.h"

#define AT_DEVICE "cudaMemLocation{device < 0 ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, device}"

/* Programs only print the members of cudaDeviceProp that are gone, so another integer serves for each. */
static const struct {
    const char *name, *stand_in;
    bool is_member;
    bool is_for_old_gpus; /* no toolkit has it for Volta or later, and neither has the CPU device */
    const char *new_form; /* a name that shows that the file uses the function as CUDA 13 has it, or NULL */
} removed[] = {
    {"clockRate", "#define clockRate pciBusID", .is_member = true},
    {"memoryClockRate", "#define memoryClockRate pciDeviceID", .is_member = true},
    {"computeMode", "#define computeMode pciDomainID", .is_member = true},
    {"deviceOverlap", "#define deviceOverlap asyncEngineCount", .is_member = true},
    {"kernelExecTimeoutEnabled", "#define kernelExecTimeoutEnabled tccDriver", .is_member = true},
    {"cudaThreadSynchronize", "#define cudaThreadSynchronize cudaDeviceSynchronize", .is_member = false},
    {"cudaThreadExit", "#define cudaThreadExit cudaDeviceReset", .is_member = false},
    {"__shfl", "#define __shfl(...) __shfl_sync(__activemask(), __VA_ARGS__)", .is_for_old_gpus = true},
    {"__shfl_down", "#define __shfl_down(...) __shfl_down_sync(__activemask(), __VA_ARGS__)",
     .is_for_old_gpus = true},
    {"__shfl_up", "#define __shfl_up(...) __shfl_up_sync(__activemask(), __VA_ARGS__)",
     .is_for_old_gpus = true},
    {"__shfl_xor", "#define __shfl_xor(...) __shfl_xor_sync(__activemask(), __VA_ARGS__)",
     .is_for_old_gpus = true},
    {"__ballot", "#define __ballot(...) __ballot_sync(__activemask(), __VA_ARGS__)", .is_for_old_gpus = true},
    {"cudaMemPrefetchAsync",
     "static inline cudaError_t cudaMemPrefetchAsync(const void *at, size_t bytes, int device, cudaStream_t stream = 0) "
     "{ return cudaMemPrefetchAsync(at, bytes, " AT_DEVICE ", 0, stream); }",
     .new_form = "cudaMemLocation"},
    {"cudaMemAdvise",
     "static inline cudaError_t cudaMemAdvise(const void *at, size_t bytes, cudaMemoryAdvise advice, int device) "
     "{ return cudaMemAdvise(at, bytes, advice, " AT_DEVICE "); }",
     .new_form = "cudaMemLocation"},
};

static const Token *first_use(const Unit *unit, int index) {
    const Span all = tokens_span(unit->tokens);
    if ((removed[index].new_form && span_find(all, removed[index].new_form)) ||
        (!removed[index].is_member && unit_declares(unit, removed[index].name)))
        return NULL;
    for (const Token *token = all.begin; token < all.end; token++)
        if (is(token, removed[index].name) &&
            (!removed[index].is_member ||
             (token > all.begin && is_any(token - 1, ". ->") && span_find(all, "cudaDeviceProp"))))
            return token;
    return NULL;
}

void text_add_removed_names(Text *text, const Copy *copy) {
    for (int i = 0; i < PB_COUNT(removed); i++)
        if (copy_find(copy, removed[i].name) && first_use(copy->unit, i))
            text_add(text, "#if %s\n%s\n#endif\n",
                     removed[i].is_for_old_gpus ? "1" : "__CUDACC_VER_MAJOR__ >= 13", removed[i].stand_in);
}

const Token *unit_find_removed(const Unit *unit) {
    const Token *found = NULL;
    for (int i = 0; i < PB_COUNT(removed) && !found; i++)
        found = first_use(unit, i);
    return found;
}
