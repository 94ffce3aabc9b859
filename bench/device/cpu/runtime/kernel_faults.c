#include "bench/device/cpu/runtime/kernel_faults.h"

#include "bench/device/cpu/runtime/allocations.h"
#include "bench/device/cpu/runtime/state.h"

#include <string.h>
#include <sys/mman.h>

enum { DECOYS = 32, NULL_PAGES_BYTES = 1 << 24 };

/* Addresses that are reserved and never mapped: one stretch of `engine_gap() / DECOYS` for each argument. */
static unsigned char *decoys;

static bool is_host_pointer(const PbKernelCall *call, const char *pointer) {
    const bool is_managed = (uintptr_t)pointer >= (uintptr_t)call->managed_start &&
                            (uintptr_t)pointer <= (uintptr_t)call->managed_end;
    return pointer && !is_managed && !allocation_near(pointer) && !allocation_near(pointer - 1);
}

void kernel_faults_disarm_host_pointers(const PbKernelCall *call) {
    const int64_t stretch = engine_gap() / DECOYS;
    for (int i = 0; i < call->argument_count && i < DECOYS; i++) {
        char **pointer = call->arguments[i].value;
        if (call->arguments[i].kind != PB_POINTER || !is_host_pointer(call, *pointer))
            continue;
        if (!decoys)
            decoys = mmap(NULL, (size_t)engine_gap(), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE,
                          -1, 0);
        if (decoys != MAP_FAILED)
            *pointer = (char *)decoys + i * stretch + stretch / 2;
    }
}

typedef struct Diagnosis {
    FindingKind kind;
    PbMessage place; /* continues "the thread read" */
    const char *cure;
} Diagnosis;

static Diagnosis diagnose_address(const void *address) {
    const Allocation *allocation = allocation_near(address);
    const size_t into_decoys = (uintptr_t)address - (uintptr_t)decoys;
    Diagnosis diagnosis = {
        FINDING_HOST_POINTER,
        {"host memory"},
        "A kernel can use only device memory. Look for a host pointer inside a struct or an array of pointers: what it points to needs a cudaMalloc and a cudaMemcpy of its own."};
    if (decoys && into_decoys < (size_t)engine_gap()) {
        pb_refuse(&diagnosis.place, "host memory, through the kernel's argument %d",
                  (int)(into_decoys / (size_t)(engine_gap() / DECOYS)) + 1);
        diagnosis.cure =
            "That argument is a host pointer, or was never set. Pass memory from cudaMalloc, and copy the data there with cudaMemcpy.";
    } else if (allocation && allocation->freed) {
        diagnosis =
            (Diagnosis){FINDING_USE_AFTER_FREE, allocation_name(allocation), "Free it after its last use."};
    } else if (allocation) {
        diagnosis = (Diagnosis){
            FINDING_KERNEL_FAULT, allocation_place(allocation, address),
            "Check the kernel's bounds test and its index, and that the allocation counts bytes and not elements."};
    } else if ((uintptr_t)address < NULL_PAGES_BYTES) {
        diagnosis = (Diagnosis){FINDING_KERNEL_FAULT,
                                {"memory through a pointer that is null or was never set"},
                                "Check that each of its buffers was allocated."};
    }
    return diagnosis;
}

static cudaError_t error_of(const Fault *fault) {
    switch (fault->kind) {
    case FAULT_ADDRESS:
    case FAULT_BOUNDS:
        return cudaErrorIllegalAddress;
    case FAULT_MISALIGNED:
        return cudaErrorMisalignedAddress;
    case FAULT_ASSERT: /* a __trap() is of this kind too, and a GPU gives it another error */
        return strstr(fault->what.text, "assertion") ? cudaErrorAssert : cudaErrorLaunchFailure;
    default:
        return cudaErrorLaunchFailure;
    }
}

cudaError_t kernel_faults_report(const PbKernelCall *call, const GridOutcome *outcome) {
    static const char unmapped[] = "unmapped memory";
    const Fault *fault = &outcome->fault;
    const char *what = fault->what.text,
               *where = fault->kind == FAULT_ADDRESS ? strstr(what, unmapped) : NULL;
    if (outcome->lacking) {
        call_report(FINDING_UNSUPPORTED, SEVERITY_NO_VERDICT,
                    "%s uses %s, which the CPU device lacks. It needs a GPU.", call->kernel,
                    outcome->lacking);
    } else if (where) {
        const Diagnosis diagnosis = diagnose_address(fault->address);
        call_report(diagnosis.kind, SEVERITY_FAILURE, "In %s, %.*s%s%s. %s", call->kernel,
                    (int)(where - what), what, diagnosis.place.text, where + strlen(unmapped),
                    diagnosis.cure);
    } else {
        runtime.has_failed_assertion = fault->kind == FAULT_ASSERT;
        call_report(FINDING_KERNEL_FAULT, SEVERITY_FAILURE, "In %s, %s.", call->kernel, what);
    }
    return error_of(fault);
}
