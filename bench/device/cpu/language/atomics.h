// Atomic operations. They are the host's own, since blocks run on several cores at once.
#pragma once

#include "bench/device/cpu/language/checks.h"

template <typename T, typename Update>
PB_UNWATCHED inline bool pb_atomic_would_change(T *address, Update update) {
    T old;
    __atomic_load(address, &old, __ATOMIC_RELAXED);
    const T next = update(old);
    return pb_bits_as<uint64_t>(old) != pb_bits_as<uint64_t>(next);
}

template <typename T, typename Update>
PB_UNWATCHED inline T pb_atomic_apply(T *address, Update update) {
    T old;
    __atomic_load(address, &old, __ATOMIC_RELAXED);
    T next = update(old);
    while (!__atomic_compare_exchange(address, &old, &next, true, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED))
        next = update(old);
    if (pb_bits_as<uint64_t>(old) == pb_bits_as<uint64_t>(next))
        pb_after_idle_atomic(address, pb_bits_as<uint64_t>(update));
    return old;
}

// Replaces *address by update(*address), and returns the old value. It is always inlined, so that the access
// is reported at the caller's line.
template <typename T, typename Update>
[[gnu::always_inline]] inline T pb_atomic_update(T *address, PbSite site, Update update, unsigned flags = 0) {
    pb_check_alignment(address, sizeof(T), site);
    if constexpr (PB_IS_WATCHED)
        pb_before_atomic(address, sizeof(T),
                         flags | (pb_atomic_would_change(address, update) ? PB_CHANGES : 0));
    return pb_atomic_apply(address, update);
}

// As on a GPU these are overloads for a few types, so a file may add its own for others.
// These are templates only so that the compiler skips the body of each one that a file does not use.
// NOLINTBEGIN(bugprone-macro-parentheses): T is a type
#define PB_ATOMIC_IN_SCOPE(name, T, next, flags)                                                             \
    template <int = 0>                                                                                       \
    [[gnu::always_inline]] inline T name(T *address, T value, PbSite site = pb_here()) {                     \
        return pb_atomic_update(                                                                             \
            address, site, [value]([[maybe_unused]] T old) -> T { return next; }, flags);                    \
    }
#define PB_ATOMIC_WITH_FLAGS(name, T, next, flags)                                                           \
    PB_ATOMIC_IN_SCOPE(name, T, next, flags)                                                                 \
    PB_ATOMIC_IN_SCOPE(name##_block, T, next, flags | PB_BLOCK_SCOPE)                                        \
    PB_ATOMIC_IN_SCOPE(name##_system, T, next, flags)
#define PB_ATOMIC(name, T, next) PB_ATOMIC_WITH_FLAGS(name, T, next, 0)
#define PB_INTEGER_ATOMIC(name, next)                                                                        \
    PB_ATOMIC(name, int, next) PB_ATOMIC(name, unsigned, next) PB_ATOMIC(name, unsigned long long, next)
#define PB_ATOMIC_CAS(name, T, flags)                                                                        \
    template <int = 0>                                                                                       \
    [[gnu::always_inline]] inline T name(T *address, T expected, T value, PbSite site = pb_here()) {         \
        return pb_atomic_update(                                                                             \
            address, site, [=](T old) { return old == expected ? value : old; },                             \
            PB_COMPARE_AND_SWAP | flags);                                                                    \
    }
#define PB_ATOMIC_CAS_IN_SCOPE(name, flags)                                                                  \
    PB_ATOMIC_CAS(name, int, flags)                                                                          \
    PB_ATOMIC_CAS(name, unsigned, flags)                                                                     \
    PB_ATOMIC_CAS(name, unsigned short, flags) PB_ATOMIC_CAS(name, unsigned long long, flags)
// NOLINTEND(bugprone-macro-parentheses)

PB_INTEGER_ATOMIC(atomicAdd, old + value)
PB_INTEGER_ATOMIC(atomicSub, old - value)
PB_ATOMIC_WITH_FLAGS(atomicExch, int, value, PB_EXCHANGE)
PB_ATOMIC_WITH_FLAGS(atomicExch, unsigned, value, PB_EXCHANGE)
PB_ATOMIC_WITH_FLAGS(atomicExch, unsigned long long, value, PB_EXCHANGE)
PB_ATOMIC_WITH_FLAGS(atomicExch, float, value, PB_EXCHANGE)
PB_INTEGER_ATOMIC(atomicMin, value < old ? value : old)
PB_INTEGER_ATOMIC(atomicMax, value > old ? value : old)
PB_INTEGER_ATOMIC(atomicAnd, (old & value))
PB_INTEGER_ATOMIC(atomicOr, old | value)
PB_INTEGER_ATOMIC(atomicXor, old ^ value)
PB_ATOMIC(atomicAdd, float, old + value)
PB_ATOMIC(atomicAdd, double, old + value)
PB_ATOMIC(atomicMin, long long, value < old ? value : old)
PB_ATOMIC(atomicMax, long long, value > old ? value : old)
PB_ATOMIC(atomicAnd, long long, (old & value))
PB_ATOMIC(atomicOr, long long, old | value)
PB_ATOMIC(atomicXor, long long, old ^ value)
PB_ATOMIC(atomicInc, unsigned, old >= value ? 0 : old + 1)
PB_ATOMIC(atomicDec, unsigned, old == 0 || old > value ? value : old - 1)
PB_ATOMIC_CAS_IN_SCOPE(atomicCAS, 0)
PB_ATOMIC_CAS_IN_SCOPE(atomicCAS_block, PB_BLOCK_SCOPE)
PB_ATOMIC_CAS_IN_SCOPE(atomicCAS_system, 0)
#undef PB_ATOMIC_IN_SCOPE
#undef PB_ATOMIC_WITH_FLAGS
#undef PB_ATOMIC
#undef PB_INTEGER_ATOMIC
#undef PB_ATOMIC_CAS
#undef PB_ATOMIC_CAS_IN_SCOPE
