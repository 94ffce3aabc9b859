// Arithmetic and conversions that name their rounding: _rn to nearest, _rz to zero, _ru up and _rd down.
#pragma once

#include <fenv.h>
#include <math.h>
#include <stdint.h>

// Hides a value from the optimiser, so that arithmetic on it is neither folded nor moved across fesetround.
template <typename T>
inline T pb_pinned(T value) {
    const volatile T copy = value;
    return copy;
}

template <typename Result, int mode, typename Operation, typename... Operands>
inline Result pb_rounded(Operation operation, Operands... operands) {
    if (mode != FE_TONEAREST)
        fesetround(mode);
    const Result result = pb_pinned(static_cast<Result>(operation(pb_pinned(operands)...)));
    if (mode != FE_TONEAREST)
        fesetround(FE_TONEAREST);
    return result;
}

// As on a GPU: a value out of range gives the nearest that fits, and NaN gives 0 from a float to 32 bits and
// otherwise the top bit alone.
template <typename Integer, typename Real>
inline Integer pb_to_integer(Real whole) {
    constexpr uint64_t top_bit = uint64_t{1} << (8 * sizeof(Integer) - 1);
    constexpr auto lowest = static_cast<Integer>(static_cast<Integer>(-1) < 1 ? top_bit : 0);
    constexpr Integer highest = ~lowest;
    if (whole != whole) // NOLINT(misc-redundant-expression)
        return static_cast<Integer>(sizeof(Real) == 4 && sizeof(Integer) == 4 ? 0 : top_bit);
    if (whole <= static_cast<Real>(lowest))
        return lowest;
    return whole >= static_cast<Real>(highest) ? highest : static_cast<Integer>(whole);
}

// These are templates only so that the compiler skips the body of each one that a file does not use.
#define PB_UNARY(name, To, From, mode, result)                                                               \
    template <int = 0>                                                                                       \
    inline To name(From x) {                                                                                 \
        return pb_rounded<To, mode>([](From a) { return result; }, x);                                       \
    }
#define PB_BINARY(name, T, mode, result)                                                                     \
    template <int = 0>                                                                                       \
    inline T name(T x, T y) {                                                                                \
        return pb_rounded<T, mode>([](T a, T b) { return result; }, x, y);                                   \
    }
#define PB_FUSED(name, T, mode)                                                                              \
    template <int = 0>                                                                                       \
    inline T name(T x, T y, T z) {                                                                           \
        return pb_rounded<T, mode>([](T a, T b, T c) { return fma(a, b, c); }, x, y, z);                     \
    }
#define PB_ARITHMETIC(prefix, suffix, T, mode)                                                               \
    PB_BINARY(prefix##add##suffix, T, mode, a + b)                                                           \
    PB_BINARY(prefix##sub##suffix, T, mode, a - b)                                                           \
    PB_BINARY(prefix##mul##suffix, T, mode, (a * b))                                                         \
    PB_BINARY(prefix##div##suffix, T, mode, a / b)                                                           \
    PB_UNARY(prefix##rcp##suffix, T, T, mode, 1 / a)                                                         \
    PB_UNARY(prefix##sqrt##suffix, T, T, mode, sqrt(a))
#define PB_CONVERSIONS(name, suffix, Integer, mode, to_whole)                                                \
    PB_UNARY(__##name##2float##suffix, float, Integer, mode, a)                                              \
    PB_UNARY(__##name##2double##suffix, double, Integer, mode, a)                                            \
    inline Integer __float2##name##suffix(float x) {                                                         \
        return pb_to_integer<Integer>(to_whole(x));                                                          \
    }                                                                                                        \
    inline Integer __double2##name##suffix(double x) {                                                       \
        return pb_to_integer<Integer>(to_whole(x));                                                          \
    }
#define PB_ROUNDING(suffix, mode, to_whole)                                                                  \
    PB_ARITHMETIC(__f, suffix, float, mode)                                                                  \
    PB_ARITHMETIC(__d, suffix, double, mode)                                                                 \
    PB_FUSED(__fmaf##suffix, float, mode)                                                                    \
    PB_FUSED(__fma##suffix, double, mode)                                                                    \
    PB_UNARY(__double2float##suffix, float, double, mode, a)                                                 \
    PB_CONVERSIONS(int, suffix, int, mode, to_whole)                                                         \
    PB_CONVERSIONS(uint, suffix, unsigned, mode, to_whole)                                                   \
    PB_CONVERSIONS(ll, suffix, long long, mode, to_whole)                                                    \
    PB_CONVERSIONS(ull, suffix, unsigned long long, mode, to_whole)

PB_ROUNDING(_rn, FE_TONEAREST, rint)
PB_ROUNDING(_rz, FE_TOWARDZERO, trunc)
PB_ROUNDING(_ru, FE_UPWARD, ceil)
PB_ROUNDING(_rd, FE_DOWNWARD, floor)
#undef PB_UNARY
#undef PB_BINARY
#undef PB_FUSED
#undef PB_ARITHMETIC
#undef PB_CONVERSIONS
#undef PB_ROUNDING
