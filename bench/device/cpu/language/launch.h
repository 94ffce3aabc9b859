// What kernel<<<grid, block>>>(a, b) becomes. bench/program/translate.c rewrites it as
//
//     pb_launcher("kernel", [&](auto probe) { return probe(kernel); }, [&](auto &...all) { kernel(all...); },
//                 PbConfiguration(grid, block))(a, b)
//
// The first lambda compiles only if `kernel` is one function. The arguments are then converted to its
// parameters, as in any call. For an overloaded or deduced kernel, the second lambda makes the call.
#pragma once

#include "bench/device/cpu/language/runtime_calls.h"

#include <type_traits>
#include <utility>

extern "C" {
// The linker defines these two if the module has a __managed__ variable.
[[gnu::weak, gnu::visibility("hidden")]] extern const char __start_pb_managed[], __stop_pb_managed[];
}

struct PbConfiguration {
    dim3 grid, block;
    size_t shared_bytes;
    cudaStream_t stream;
    PbSite site;

    PbConfiguration(dim3 blocks, dim3 threads, size_t bytes = 0, cudaStream_t queue = nullptr,
                    PbSite place = pb_here())
        : grid(blocks), block(threads), shared_bytes(bytes), stream(queue), site(place) {}
};

template <typename T>
constexpr PbArgumentKind pb_kind_of =
    std::is_pointer_v<T> && !std::is_function_v<std::remove_pointer_t<T>> ? PB_POINTER
    : std::is_unsigned_v<T>                                               ? PB_UNSIGNED
    : std::is_integral_v<T> || std::is_enum_v<T>                          ? PB_SIGNED
    : std::is_floating_point_v<T>                                         ? PB_FLOAT
                                                                          : PB_OTHER;

template <typename T, typename = void>
constexpr size_t pb_size_if_known = 0;
template <typename T>
constexpr size_t
    pb_size_if_known<T, std::enable_if_t<std::is_object_v<T>, decltype(void(sizeof(T)))>> = sizeof(T);

template <typename T>
PB_UNWATCHED PbArgument pb_argument(T &value) {
    using Element = std::conditional_t<std::is_pointer_v<T>, std::remove_pointer_t<T>, void>;
    return {(void *)__builtin_addressof(value), sizeof value,        pb_kind_of<T>,
            pb_size_if_known<Element>,          pb_kind_of<Element>, std::is_const_v<Element>};
}

// A GPU gives each thread an argument's bytes, and runs neither its copy constructor nor its destructor.
template <typename T, size_t Position = 0>
struct PbBytesOf {
    alignas(T) mutable char bytes[sizeof(T)];

    PB_UNWATCHED PbBytesOf(const T &object) {
        __builtin_memcpy(bytes, __builtin_addressof(object), sizeof(T));
    }
    PB_UNWATCHED operator T &() const {
        return *reinterpret_cast<T *>(bytes);
    }
};

// A kernel with its arguments, as bytes that the runtime may copy to run later. Reading them is the launch's
// work and not the kernel's, so it is not watched.
template <typename Kernel, typename Positions, typename... Arguments>
struct PbClosure;

template <typename Kernel, size_t... Positions, typename... Arguments>
struct PbClosure<Kernel, std::index_sequence<Positions...>, Arguments...>
    : PbBytesOf<Arguments, Positions>... {
    Kernel kernel;

    PB_UNWATCHED static void run_thread(const void *self) {
        const auto &closure = *static_cast<const PbClosure *>(self);
        closure.kernel(closure.PbBytesOf<Arguments, Positions>::operator Arguments &()...);
    }

    PB_UNWATCHED void launch(const char *name, const PbConfiguration &shape, const void *function) {
        PbArgument described[] = {pb_argument(PbBytesOf<Arguments, Positions>::operator Arguments &())...,
                                  {}};
        PbKernelCall call = {name,
                             {},
                             function != nullptr,
                             shape.stream,
                             described,
                             sizeof...(Arguments),
                             __start_pb_managed,
                             __stop_pb_managed};
        call.grid.grid = {shape.grid.x, shape.grid.y, shape.grid.z};
        call.grid.block = {shape.block.x, shape.block.y, shape.block.z};
        call.grid.shared_bytes = static_cast<int64_t>(shape.shared_bytes);
        call.grid.function = function ? function : reinterpret_cast<const void *>(run_thread);
        call.grid.thread = run_thread;
        call.grid.arguments = this;
        call.grid.argument_bytes = sizeof *this;
        pb_launch_kernel(&call, shape.site);
    }
};

template <typename Kernel, typename... Arguments>
PB_UNWATCHED void pb_launch(const char *name, const PbConfiguration &shape, const void *function,
                            Kernel kernel, const Arguments &...arguments) {
    PbClosure<Kernel, std::index_sequence_for<Arguments...>, Arguments...> closure = {{arguments}..., kernel};
    closure.launch(name, shape, function);
}

template <typename Call>
struct PbOpenLauncher {
    const char *name;
    Call call;
    PbConfiguration launch;

    template <typename... Arguments>
    void operator()(Arguments... arguments) const {
        pb_launch(name, launch, nullptr, call, arguments...);
    }
};

// A reference parameter is a pointer, and so can be a host pointer.
template <typename T>
using PbSent = std::conditional_t<std::is_reference_v<T>, std::remove_reference_t<T> *, T>;

template <typename Parameter, typename T>
PB_UNWATCHED decltype(auto) pb_send(T &argument) {
    if constexpr (std::is_reference_v<Parameter>)
        return __builtin_addressof(argument);
    else
        return (argument);
}

// The C++ ABI passes an object that has a copy constructor or a destructor by its address. So such an
// argument is given to the kernel as the address of the thread's own copy of its bytes.
template <typename... Sent>
struct PbKernelPointer {
    void (*kernel)();

    PB_UNWATCHED void operator()(Sent &...arguments) const {
        using AsCalled =
            void (*)(std::conditional_t<std::is_trivially_copy_constructible_v<Sent>, Sent, Sent &>...);
        reinterpret_cast<AsCalled>(kernel)(
            static_cast<
                std::conditional_t<std::is_trivially_copy_constructible_v<Sent>, Sent &, PbBytesOf<Sent>>>(
                arguments)...);
    }
};

template <typename Call, typename... Parameters>
struct PbResolvedLauncher {
    PbOpenLauncher<Call> open;
    void (*kernel)(Parameters...);

    void operator()(Parameters... arguments) const {
        pb_launch(open.name, open.launch, reinterpret_cast<const void *>(kernel),
                  PbKernelPointer<PbSent<Parameters>...>{reinterpret_cast<void (*)()>(kernel)},
                  pb_send<Parameters>(arguments)...);
    }

    // A call that leaves out default arguments goes through the second lambda, since a function pointer does
    // not know the defaults.
    template <typename... Arguments,
              typename = std::enable_if_t<sizeof...(Arguments) != sizeof...(Parameters)>>
    void operator()(Arguments... arguments) const {
        open(arguments...);
    }
};

struct PbProbe {
    template <typename... Parameters>
    auto operator()(void (*kernel)(Parameters...)) const {
        return kernel;
    }
};

template <typename Call, typename... Parameters>
PbResolvedLauncher<Call, Parameters...> pb_resolved(PbOpenLauncher<Call> open,
                                                    void (*kernel)(Parameters...)) {
    return {open, kernel};
}

template <typename Resolve, typename Call>
auto pb_launcher(const char *name, Resolve resolve, Call call, PbConfiguration launch) {
    const PbOpenLauncher<Call> open = {name, call, launch};
    if constexpr (std::is_invocable_v<Resolve, PbProbe>)
        return pb_resolved(open, resolve(PbProbe()));
    else
        return open;
}

template <typename... Parameters, size_t... Positions>
void pb_launch_from_list(const char *name, void (*kernel)(Parameters...), PbConfiguration shape,
                         void **arguments, std::index_sequence<Positions...>) {
    pb_launch(name, shape, reinterpret_cast<const void *>(kernel),
              PbKernelPointer<Parameters...>{reinterpret_cast<void (*)()>(kernel)},
              *static_cast<Parameters *>(arguments[Positions])...);
}

// What cudaLaunchKernel becomes. `arguments` points to each of the kernel's arguments in turn.
template <typename Kernel>
cudaError_t pb_launch_by_address(const char *, Kernel *, dim3, dim3, void **, size_t = 0,
                                 cudaStream_t = nullptr, PbSite site = pb_here()) {
    return pb_unsupported("cudaLaunchKernel with an address of no type", site);
}

template <typename... Parameters>
cudaError_t pb_launch_by_address(const char *name, void (*kernel)(Parameters...), dim3 grid, dim3 block,
                                 void **arguments, size_t shared_bytes = 0, cudaStream_t stream = nullptr,
                                 PbSite site = pb_here()) {
    pb_launch_from_list(name, kernel, PbConfiguration(grid, block, shared_bytes, stream, site), arguments,
                        std::index_sequence_for<Parameters...>());
    return cudaPeekAtLastError();
}

// The value that a function returns if it ends without a `return`. nvcc does not optimise host code, so up to
// GCC 12 the mistake is harmless unless the result is used. Optimised code would run on into whatever
// follows.
struct PbNoResult {
    template <typename T>
    operator T() const {
        return pb_bits_as<T>(std::is_same_v<T, bool> ? 0 : 0xfefefefefefefefe);
    }
};

// Runs the program's atexit functions and the destructors of its global variables.
extern "C" {
[[gnu::visibility("hidden")]] extern void *__dso_handle;
void pb_run_exit_handlers(void *module) __asm__("__cxa_finalize");
[[gnu::used, gnu::visibility("default")]] inline void pb_finish_module() {
    pb_run_exit_handlers(&__dso_handle);
}
}
