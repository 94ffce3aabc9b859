#include "bench/device/cpu/runtime/crashes.h"

#include "bench/device/cpu/runtime/allocations.h"
#include "bench/device/cpu/runtime/engine.h"
#include "bench/device/cpu/runtime/heaps.h"
#include "bench/device/cpu/runtime/state.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int caught[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};
enum { CAUGHT_COUNT = sizeof caught / sizeof *caught, DEEPEST_CALL = 48, NULL_PAGES_BYTES = 1 << 20 };

static struct sigaction previous_actions[CAUGHT_COUNT];
static stack_t previous_stack;
static char signal_stack[256 << 10];
static const void *faulting_instruction;
static uintptr_t stack_top;

/* A user's module is recognised by its file name, which ends in .so but does not begin with "lib". */
static bool is_users_module(const char *path) {
    return text_ends_with(path, ".so") && !strstr(strrchr(path, '/') ? strrchr(path, '/') : path, "/lib");
}

void crashes_note_frames(Finding *finding) {
    void *frames[DEEPEST_CALL];
    const int depth = backtrace(frames, DEEPEST_CALL);
    for (int i = 0, count = 0; i < depth && count < MAX_FRAMES; i++) {
        Dl_info symbol;
        struct link_map *module = NULL;
        if (!dladdr1(frames[i], &symbol, (void **)&module, RTLD_DL_LINKMAP) ||
            !is_users_module(module->l_name))
            continue;
        /* A return address lies just past its call. */
        finding->frames[count++] =
            (uintptr_t)frames[i] - module->l_addr - (frames[i] != faulting_instruction);
        text_copy(runtime.report->module, sizeof runtime.report->module, module->l_name);
    }
}

static const void *instruction_of(const ucontext_t *context) {
#if defined(__x86_64__)
    return (const void *)context->uc_mcontext.gregs[REG_RIP]; // NOLINT(performance-no-int-to-ptr)
#elif defined(__aarch64__)
    return (const void *)context->uc_mcontext.pc; // NOLINT(performance-no-int-to-ptr)
#else
    (void)context;
    return NULL;
#endif
}

static void report_crash(const char *message) {
    call_report(FINDING_HOST_CRASH, SEVERITY_FAILURE, "%s", message);
}

static void mark_overrun(HostOverrun overrun, Finding *finding) {
    if (finding)
        finding->overrun = overrun;
}

/* Handles the host's access to memory that the device may still be writing: reports it if it touches the
 * pending bytes, and unprotects the memory. Returns false if the fault had another cause. */
static bool excuse_early_access(Allocation *allocation, const unsigned char *address) {
    if (!allocation || allocation->freed || !allocation->pending.end || !allocation->closed)
        return false;
    if (address >= allocation->pending.start && address < allocation->pending.end)
        call_report(
            FINDING_NO_WAIT, SEVERITY_FAILURE,
            "The host used %s while the %s at %s may still be writing it. Call cudaDeviceSynchronize() first.",
            allocation_name(allocation).text, allocation->pending.writer,
            place_name(allocation->pending.site).text);
    allocation->pending.end = NULL;
    allocation_open(allocation);
    return true;
}

static void report_bad_access(const Allocation *allocation, const void *address) {
    enum { STACK_REACH = 1 << 30 };
    if (allocation && allocation->freed)
        call_report(FINDING_USE_AFTER_FREE, SEVERITY_FAILURE, "The host used %s. Free it after its last use.",
                    allocation_name(allocation).text);
    else if (allocation && allocation->range.kind == MEMORY_SYMBOL && runtime.in_call)
        call_report(
            FINDING_COPY, SEVERITY_FAILURE,
            "%s is declared const, so a kernel may go on using its first values after this copy. Leave out the const.",
            allocation_name(allocation).text);
    else if (allocation && allocation_is_on_device(allocation))
        call_report(
            FINDING_DEVICE_POINTER, SEVERITY_FAILURE,
            "The host used a device pointer, into %s. Only kernels can read or write device memory: copy it with cudaMemcpy, or allocate it with cudaMallocManaged.",
            allocation_name(allocation).text);
    else if (allocation)
        mark_overrun(OVERRUN_BLOCK, call_report(FINDING_HOST_CRASH, SEVERITY_FAILURE, "The host used %s.",
                                                allocation_place(allocation, address).text));
    else if (host_heap_overrun(address) > 0)
        mark_overrun(
            OVERRUN_BLOCK,
            call_report(
                FINDING_HOST_CRASH, SEVERITY_FAILURE,
                "The host code went past the end of a block of %zu bytes from malloc or new. Check its index, and that the allocation counts bytes and not elements.",
                host_heap_overrun(address)));
    else if (runtime.in_call)
        /* Before the first launch, the pointer may only be that of an input which could not be read. */
        mark_overrun(
            runtime.report->launches > 0 ? OVERRUN_BLOCK : OVERRUN_NONE,
            call_report(
                FINDING_HOST_CRASH, SEVERITY_FAILURE,
                "This call was given a host pointer that is not valid, or that has too few bytes behind it."));
    else if ((uintptr_t)address < NULL_PAGES_BYTES)
        report_crash(
            "The host code followed a null pointer, or one that was never set (a segmentation fault). If it is one of argv, the program needs arguments.");
    else if (stack_top - (uintptr_t)address < STACK_REACH)
        report_crash(
            "The host code overflowed its stack. Allocate large arrays with malloc or new, and look for endless recursion.");
    else
        report_crash("The host code used memory that is not its own (a segmentation fault).");
}

static void on_signal(int signal, siginfo_t *info, void *context) {
    if (runtime.stopping)
        call_abandon();
    faulting_instruction = instruction_of(context);
    if (signal == SIGSEGV || signal == SIGBUS) {
        Allocation *allocation = allocation_near(info->si_addr);
        if (!excuse_early_access(allocation, info->si_addr))
            report_bad_access(allocation, info->si_addr);
        else if (!runtime.stopping)
            return;
    } else if (signal == SIGFPE) {
        report_crash("The host code divided an integer by zero.");
    } else if (signal == SIGABRT) {
        report_crash(
            "The host code aborted: it called abort(), threw an exception that nothing caught, or damaged the heap by writing past the end of a host buffer.");
    } else {
        report_crash(
            "The host code did something undefined, such as following a null pointer or ending a function without its return value.");
    }
    call_abandon();
}

void crashes_catch(void) {
    void *frame;
    backtrace(&frame, 1); /* its first call loads a library, which a signal handler must not */
    stack_top = (uintptr_t)__builtin_frame_address(0);
    sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, &previous_stack);
    const struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    for (int i = 0; i < CAUGHT_COUNT; i++)
        sigaction(caught[i], &action, &previous_actions[i]);
}

void crashes_restore(void) {
    for (int i = 0; i < CAUGHT_COUNT; i++)
        sigaction(caught[i], &previous_actions[i], NULL);
    sigaltstack(&previous_stack, NULL);
}

/* A module is linked with --wrap for each of the following, which its kernels and its host code share. */
_Noreturn void __wrap_exit(int status);
_Noreturn void __wrap_pb_fault_assert(const char *condition, const char *file, unsigned line,
                                      const char *function);
_Noreturn void __wrap_pb_fault_index(const void *check, uintptr_t index);
void __wrap___ubsan_handle_type_mismatch_v1(const void *check, const void *address);

static bool is_in_host_code(void) {
    return runtime.active && !engine_is_in_kernel();
}

void __wrap_exit(int status) {
    if (!is_in_host_code())
        exit(status);
    runtime.report->finished = runtime.report->exited = true;
    runtime.report->exit_status = status & 0xff;
    call_abandon();
}

void __wrap_pb_fault_assert(const char *condition, const char *file, unsigned line, const char *function) {
    if (!is_in_host_code())
        pb_fault_assert(condition, file, line, function);
    call_enter((PbSite){file, (int)line});
    call_report(FINDING_HOST_ASSERT, SEVERITY_FAILURE, "The host code failed its assertion: %s", condition);
    call_abandon();
}

void __wrap_pb_fault_index(const void *check, uintptr_t index) {
    if (!is_in_host_code())
        pb_fault_index(check, index);
    call_enter(*(const PbSite *)check); /* the compiler's record of a check begins with its place */
    mark_overrun(OVERRUN_ARRAY,
                 call_report(FINDING_HOST_CRASH, SEVERITY_FAILURE,
                             "The host code used index %d, which is outside its array.", (int)index));
    call_abandon();
}

/* The host can read a misaligned value, as in `*(int *)&header[18]`, and a kernel cannot. */
void __wrap___ubsan_handle_type_mismatch_v1(const void *check, const void *address) {
    if (engine_is_in_kernel())
        pb_fault_pointer(check, address);
}
