// This header holds the fixed parts of the adapter that calls a user's entry function. It is included before
// the user's code.
#pragma once

#include "bench/source/adapter/adapter.cuh"

#include <type_traits>

#ifdef __CUDACC__
#include "bench/source/adapter/queued_calls.cuh"
#endif

// Set where the function prints a complaint and returns, as in `if (n > 1024) { puts("too long"); return; }`.
static bool pb_has_complained;

// Returns the largest factor of n up to its square root, so that a vector can be passed as rows and columns.
// Short odd lengths get the other factor, so that both wide and tall matrices are tried.
static inline int64_t pb_divisor(int64_t n) {
    int64_t factor = 1;
    for (int64_t i = 2; i * i <= n; i++)
        factor = n % i == 0 ? i : factor;
    return n % 2 == 1 && n < 1 << 16 ? n / factor : factor;
}

// Converts implicitly to whichever pointer type the function takes.
struct PbAnyPointer {
    void *address;

    template <typename T>
    operator T *() const {
        return static_cast<T *>(address);
    }
};

static inline PbAnyPointer pb_unread_number() {
    static double number;
    return PbAnyPointer{&number};
}

// Holds a pointer that a function may change or follow, and that we may need after the call.
template <typename Parameter>
struct PbHeld;

template <typename T>
struct PbHeld<T *> {
    T *pointer;

    T *argument() {
        return pointer;
    }
};

template <typename T>
struct PbHeld<T **> {
    T *pointer;

    T **argument() {
        return &pointer;
    }
};

template <typename T>
struct PbHeld<T *&> {
    T *pointer;

    T *&argument() {
        return pointer;
    }
};

template <typename T>
struct PbHeld<T &> {
    T *pointer;

    T &argument() {
        return *pointer;
    }
};

// Holds a std::vector that a function takes by value or by reference.
template <typename Vector>
struct PbVector {
    Vector value;
};

template <typename Vector>
struct PbVector<const Vector> : PbVector<Vector> {};

template <typename Vector>
struct PbVector<Vector &> : PbVector<Vector> {};

// Empties a vector at the end of its scope, since a PbBlank's members are never destroyed.
template <typename Vector>
struct PbFilledVector {
    Vector &vector;

    ~PbFilledVector() {
        Vector().swap(vector);
    }
};

template <typename Vector>
PbFilledVector<Vector> pb_fill_vector(Vector &vector, const void *from, size_t count) {
    const auto *first = static_cast<const typename Vector::value_type *>(from);
    vector.assign(first, first + count);
    return {vector};
}

template <typename Vector>
void pb_copy_vector(const Vector &vector, void *to, size_t count) {
    memcpy(to, vector.data(), (count < vector.size() ? count : vector.size()) * sizeof *vector.data());
}

// Holds a struct that a function takes by value, by reference or through a pointer.
template <typename T>
struct PbStruct {
    PbBlank<T> blank;

    T &argument(bool) {
        return blank.value;
    }
};

template <typename T>
struct PbStruct<const T> : PbStruct<T> {};

template <typename T>
struct PbStruct<T &> : PbStruct<T> {};

template <typename T>
struct PbStruct<T *> : PbStruct<T> {
    void *on_device = nullptr;

    // A kernel can follow only a pointer to device memory.
    T *argument(bool is_for_kernel) {
        if (!is_for_kernel)
            return &this->blank.value;
        cudaMalloc(&on_device, sizeof(T));
        cudaMemcpy(on_device, &this->blank.value, sizeof(T), cudaMemcpyHostToDevice);
        return static_cast<T *>(on_device);
    }

    ~PbStruct() {
        cudaFree(on_device);
    }
};

template <typename To, typename From>
To pb_convert(From value) {
    if (To(0.5) != 0 || From(0.5) == 0)
        return static_cast<To>(value);
    // A floating-point mean is rounded down to an integer. The margin keeps 4.9999 from becoming 4.
    return value > From(-1e9) && value < From(1e9)
               ? static_cast<To>(static_cast<int64_t>(floor(value + 1e-3)))
               : static_cast<To>(0x5B5B5B5B);
}

// Copies elements to a block from malloc, converting each. They may lie in host or in device memory.
template <typename To, typename From>
void pb_fetch_elements(To *to, const From *elements, size_t count) {
    if (std::is_same<To, From>::value) {
        cudaMemcpy(to, elements, count * sizeof(To), cudaMemcpyDefault);
        return;
    }
    From *from = static_cast<From *>(malloc(count * sizeof(From)));
    cudaMemcpy(from, elements, count * sizeof(From), cudaMemcpyDefault);
    for (size_t i = 0; i < count; i++)
        to[i] = pb_convert<To>(from[i]);
    free(from);
}

// Makes up to `most` elements the workload's output. They may lie in host or in device memory. A timed call
// leaves this out.
template <typename Ours, typename Theirs>
void pb_store_elements(const PbLaunch *launch, int buffer, const Theirs *elements, size_t most) {
    const size_t wanted = static_cast<size_t>(launch->buffer_bytes[buffer]) / sizeof(Ours);
    const size_t count = wanted < most ? wanted : most;
    if (!launch->is_checked || count == 0)
        return;
    Ours *ours = static_cast<Ours *>(malloc(count * sizeof(Ours)));
    pb_fetch_elements(ours, elements, count);
    cudaMemcpy(launch->buffer[buffer], ours, count * sizeof(Ours), cudaMemcpyHostToDevice);
    free(ours);
}

enum PbPlace { PB_ON_DEVICE, PB_ON_HOST, PB_MANAGED };

// Holds a copy of a buffer, for a function that takes it in other memory or as another type. The copy is
// filled before a checked call and read back afterwards. A timed call reuses the copy as it is, so neither
// step is timed.
template <typename Ours, typename Theirs>
struct PbStaged {
    Theirs *host, *device;
    size_t count;

    PbAnyPointer fill(const PbLaunch *launch, int buffer, PbPlace place, bool every_time) {
        const bool is_on_host = place == PB_ON_HOST;
        const size_t wanted = static_cast<size_t>(launch->buffer_bytes[buffer]) / sizeof(Ours);
#ifdef __CUDACC__
        if (!launch->is_checked && !every_time && count == wanted)
            return PbAnyPointer{is_on_host ? host : device};
        cudaFree(device);
#endif
        count = wanted;
        free(host);
        host = static_cast<Theirs *>(malloc(count * sizeof(Theirs)));
        device = nullptr;
        pb_fetch_elements(host, static_cast<const Ours *>(launch->buffer[buffer]), count);
        if (is_on_host)
            return PbAnyPointer{host};
        if (place == PB_MANAGED)
            cudaMallocManaged(&device, count * sizeof(Theirs));
        else
            cudaMalloc(&device, count * sizeof(Theirs));
        cudaMemcpy(device, host, count * sizeof(Theirs), cudaMemcpyHostToDevice);
        return PbAnyPointer{device};
    }

    // Gives the difference of each two of the first buffer's offsets.
    PbAnyPointer fill_with_lengths(const PbLaunch *launch, PbPlace place) {
        const PbAnyPointer pointer = fill(launch, 0, place, true);
        count--;
        for (size_t i = 0; i < count; i++)
            host[i] = host[i + 1] - host[i];
        if (device)
            cudaMemcpy(device, host, count * sizeof(Theirs), cudaMemcpyHostToDevice);
        return pointer;
    }

    void read_back(const PbLaunch *launch, int buffer) {
        pb_store_elements<Ours>(launch, buffer, device ? device : host, count);
    }
};

// Returns how many blocks cover `items`. A tile of 0 asks for a single block.
static inline unsigned pb_blocks(int64_t items, int64_t tile) {
    return tile > 0 ? static_cast<unsigned>(pb_ceil_div(items, tile)) : 1;
}

// Copies an input into the kernel's array in constant memory, or declines the size if the array is too small.
template <typename T>
bool pb_fill_symbol(const PbLaunch *launch, T &symbol, int buffer) {
    pb_has_complained = launch->buffer_bytes[buffer] > static_cast<int64_t>(sizeof symbol);
    if (!pb_has_complained && launch->is_checked)
        cudaMemcpyToSymbol(symbol, launch->buffer[buffer], launch->buffer_bytes[buffer], 0,
                           cudaMemcpyDeviceToDevice);
    return !pb_has_complained;
}

// The answer may be a number, an array or a std::vector.
template <typename Ours, typename Theirs, typename = decltype(Theirs() * 1)>
void pb_store_answer(const PbLaunch *launch, int buffer, Theirs answer) {
    pb_store_elements<Ours>(launch, buffer, &answer, 1);
}

template <typename Ours, typename Theirs>
void pb_store_answer(const PbLaunch *launch, int buffer, Theirs *answer) {
    pb_store_elements<Ours>(launch, buffer, answer, SIZE_MAX);
}

template <typename Ours, typename Vector, typename = typename Vector::value_type>
void pb_store_answer(const PbLaunch *launch, int buffer, const Vector &answer) {
    pb_store_elements<Ours>(launch, buffer, answer.data(), answer.size());
}

// Adds up the sums that a kernel's blocks have left in device memory.
template <typename T>
double pb_add_up(const PbLaunch *launch, const T *sums, size_t count, size_t apart = 1) {
    if (!launch->is_checked)
        return 0;
    const size_t length = (count - 1) * apart + 1;
    T *on_host = static_cast<T *>(malloc(length * sizeof(T)));
    cudaMemcpy(on_host, sums, length * sizeof(T), cudaMemcpyDeviceToHost);
    double total = 0;
    for (size_t i = 0; i < length; i += apart)
        total += static_cast<double>(on_host[i]);
    free(on_host);
    return total;
}

#ifndef __CUDACC__
// The CPU device's runtime watches all of `enqueue`, so it detects an exit or a failure without our help.
template <typename Call>
bool pb_call_entry(const PbLaunch *, PbMessage *why, bool, bool, Call call) {
    pb_has_complained = false;
    call();
    return !pb_has_complained || pb_refuse(why, PB_DECLINED);
}

static inline void pb_entry_copy(const PbLaunch *launch, int to, int from) {
    cudaMemcpy(launch->buffer[to], launch->buffer[from], launch->buffer_bytes[to], cudaMemcpyDeviceToDevice);
}

static inline void pb_entry_clear(const PbLaunch *launch, int buffer, int byte) {
    cudaMemset(launch->buffer[buffer], byte, launch->buffer_bytes[buffer]);
}
#else
template <typename Call>
bool pb_call_entry(const PbLaunch *launch, PbMessage *why, bool keeps_memory, bool may_launch_nothing,
                   Call call) {
    pb_has_complained = false;
    pb_queue.begin(pb_stream(launch), keeps_memory);
    bool gave_up = false;
    try {
        call();
    } catch (...) {
        gave_up = true;
    }
    // A GPU does not say why it refused a launch. If that did harm, the output will be wrong.
    const cudaError_t error = cudaGetLastError();
    const bool was_refused = error == cudaErrorInvalidValue || error == cudaErrorInvalidConfiguration;
    if (!(may_launch_nothing && was_refused && !gave_up) && !pb_cuda_ok(error, why))
        return false;
    if (pb_has_complained || (gave_up && pb_queue.launches == 0))
        return pb_refuse(why, PB_DECLINED);
    return !gave_up || pb_refuse(why, "the function called exit(), failed an assert or threw an exception");
}

static inline void pb_entry_copy(const PbLaunch *launch, int to, int from) {
    cudaMemcpyAsync(launch->buffer[to], launch->buffer[from], launch->buffer_bytes[to],
                    cudaMemcpyDeviceToDevice, pb_stream(launch));
}

static inline void pb_entry_clear(const PbLaunch *launch, int buffer, int byte) {
    cudaMemsetAsync(launch->buffer[buffer], byte, launch->buffer_bytes[buffer], pb_stream(launch));
}
#endif
