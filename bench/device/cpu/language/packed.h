// Intrinsics that treat a 32-bit word as four bytes or two halves.
#pragma once

#include "bench/device/cpu/language/integers.h"

template <typename Part>
inline int pb_part(unsigned word, unsigned index) {
    return static_cast<Part>(word >> 8 * sizeof(Part) * index);
}

// `sum`, plus the product of each part of `a` with a byte of `b`, from byte `first` on.
template <typename Part, typename Byte>
inline unsigned pb_dot(unsigned a, unsigned b, unsigned first, unsigned sum) {
    for (unsigned i = 0; i < 4 / sizeof(Part); i++)
        sum += pb_part<Part>(a, i) * pb_part<Byte>(b, first + i);
    return sum;
}

#define PB_DOT(name, Word, Part, Byte, first, VectorA, VectorB)                                              \
    inline Word name(Word a, Word b, Word sum) {                                                             \
        return static_cast<Word>(pb_dot<Part, Byte>(a, b, first, sum));                                      \
    }                                                                                                        \
    inline Word name(VectorA a, VectorB b, Word sum) {                                                       \
        return name(pb_bits_as<Word>(a), pb_bits_as<Word>(b), sum);                                          \
    }

PB_DOT(__dp4a, int, int8_t, int8_t, 0, char4, char4)
PB_DOT(__dp4a, unsigned, uint8_t, uint8_t, 0, uchar4, uchar4)
PB_DOT(__dp2a_lo, int, int16_t, int8_t, 0, short2, char4)
PB_DOT(__dp2a_lo, unsigned, uint16_t, uint8_t, 0, ushort2, uchar4)
PB_DOT(__dp2a_hi, int, int16_t, int8_t, 2, short2, char4)
PB_DOT(__dp2a_hi, unsigned, uint16_t, uint8_t, 2, ushort2, uchar4)
#undef PB_DOT

template <typename Part>
inline int pb_saturate(int value) {
    constexpr int values = 1 << 8 * sizeof(Part);
    constexpr int lowest = static_cast<Part>(-1) < 0 ? -values / 2 : 0;
    return min(max(value, lowest), lowest + values - 1);
}

template <typename Part, typename Operation>
inline unsigned pb_each_part(unsigned x, unsigned y, Operation operation) {
    constexpr unsigned bits = 8 * sizeof(Part);
    unsigned word = 0;
    for (unsigned i = 0; i < 32 / bits; i++)
        word |= (operation(pb_part<Part>(x, i), pb_part<Part>(y, i)) & ((1U << bits) - 1)) << bits * i;
    return word;
}

// `result` is an expression of one pair of parts, a and b, whose type is Part.
// These are templates only so that the compiler skips the body of each one that a file does not use.
#define PB_PARTWISE(name, T, result)                                                                         \
    template <int = 0>                                                                                       \
    inline unsigned name(unsigned x, unsigned y) {                                                           \
        using Part = T;                                                                                      \
        return pb_each_part<Part>(x, y, [](int a, int b) -> int { return result; });                         \
    }
#define PB_UNSIGNED(name, result) PB_PARTWISE(name##4, uint8_t, result) PB_PARTWISE(name##2, uint16_t, result)
#define PB_SIGNED(name, result) PB_PARTWISE(name##4, int8_t, result) PB_PARTWISE(name##2, int16_t, result)
#define PB_EITHER(name, result) PB_UNSIGNED(name##u, result) PB_SIGNED(name##s, result)

PB_UNSIGNED(__vadd, a + b)
PB_UNSIGNED(__vsub, a - b)
PB_UNSIGNED(__vaddus, pb_saturate<Part>(a + b))
PB_UNSIGNED(__vsubus, pb_saturate<Part>(a - b))
PB_SIGNED(__vaddss, pb_saturate<Part>(a + b))
PB_SIGNED(__vsubss, pb_saturate<Part>(a - b))
PB_UNSIGNED(__vhaddu, (a + b) / 2)
PB_EITHER(__vavg, (a + b + (a + b >= 0)) >> 1)
PB_EITHER(__vabsdiff, max(a, b) - min(a, b))
PB_EITHER(__vmin, min(a, b))
PB_EITHER(__vmax, max(a, b))
PB_UNSIGNED(__vcmpeq, -(a == b))
PB_UNSIGNED(__vcmpne, -(a != b))
PB_EITHER(__vcmplt, -(a < b))
PB_EITHER(__vcmple, -(a <= b))
PB_EITHER(__vcmpgt, -(a > b))
PB_EITHER(__vcmpge, -(a >= b))
PB_UNSIGNED(__vseteq, a == b)
PB_UNSIGNED(__vsetne, a != b)
PB_EITHER(__vsetlt, a < b)
PB_EITHER(__vsetle, a <= b)
PB_EITHER(__vsetgt, a > b)
PB_EITHER(__vsetge, a >= b)
#undef PB_PARTWISE
#undef PB_UNSIGNED
#undef PB_SIGNED
#undef PB_EITHER

inline unsigned __vsadu4(unsigned x, unsigned y) {
    return __dp4a(__vabsdiffu4(x, y), 0x01010101U, 0U);
}
inline unsigned __vsadu2(unsigned x, unsigned y) {
    return __dp2a_lo(__vabsdiffu2(x, y), 0x0101U, 0U);
}
inline unsigned __vsads4(unsigned x, unsigned y) {
    return __dp4a(__vabsdiffs4(x, y), 0x01010101U, 0U);
}
inline unsigned __vsads2(unsigned x, unsigned y) {
    return __dp2a_lo(__vabsdiffs2(x, y), 0x0101U, 0U);
}

#define PB_SIGN_CHANGES(parts)                                                                               \
    inline unsigned __vneg##parts(unsigned x) {                                                              \
        return __vsub##parts(0, x);                                                                          \
    }                                                                                                        \
    inline unsigned __vnegss##parts(unsigned x) {                                                            \
        return __vsubss##parts(0, x);                                                                        \
    }                                                                                                        \
    inline unsigned __vabs##parts(unsigned x) {                                                              \
        return __vabsdiffs##parts(x, 0);                                                                     \
    }                                                                                                        \
    inline unsigned __vabsss##parts(unsigned x) {                                                            \
        return __vmaxs##parts(x, __vnegss##parts(x));                                                        \
    }
PB_SIGN_CHANGES(2)
PB_SIGN_CHANGES(4)
#undef PB_SIGN_CHANGES

// The instructions for dynamic programming. `_relu` clamps a result at 0, and `b` tells which operand won.
// NOLINTBEGIN(bugprone-macro-parentheses): T is a type
#define PB_THREE_WAY(name, type, T, pick, sum)                                                               \
    inline T __vi##name##3_##type(T a, T b, T c) {                                                           \
        return pick(pick(a, b), c);                                                                          \
    }                                                                                                        \
    inline T __viadd##name##_##type(T a, T b, T c) {                                                         \
        return pick(sum, c);                                                                                 \
    }
#define PB_CLAMPED(name, type, T, pick, larger)                                                              \
    inline T __vi##name##_##type##_relu(T a, T b) {                                                          \
        return larger(pick(a, b), T{0});                                                                     \
    }                                                                                                        \
    inline T __vi##name##3_##type##_relu(T a, T b, T c) {                                                    \
        return larger(__vi##name##3_##type(a, b, c), T{0});                                                  \
    }                                                                                                        \
    inline T __viadd##name##_##type##_relu(T a, T b, T c) {                                                  \
        return larger(__viadd##name##_##type(a, b, c), T{0});                                                \
    }
#define PB_WITH_WINNER(name, sign, T)                                                                        \
    inline T __vib##name##_##sign##32(T a, T b, bool *first) {                                               \
        return *first = name(a, b) == a, name(a, b);                                                         \
    }                                                                                                        \
    inline unsigned __vib##name##_##sign##16x2(unsigned a, unsigned b, bool *high, bool *low) {              \
        const unsigned won = __v##name##sign##2(a, b);                                                       \
        *high = (won ^ a) >> 16 == 0;                                                                        \
        *low = (won ^ a) << 16 == 0;                                                                         \
        return won;                                                                                          \
    }
// NOLINTEND(bugprone-macro-parentheses)
#define PB_EXTREME(name)                                                                                     \
    PB_THREE_WAY(name, s32, int, name, a + b)                                                                \
    PB_THREE_WAY(name, u32, unsigned, name, a + b)                                                           \
    PB_THREE_WAY(name, s16x2, unsigned, __v##name##s2, __vadd2(a, b))                                        \
    PB_THREE_WAY(name, u16x2, unsigned, __v##name##u2, __vadd2(a, b))                                        \
    PB_CLAMPED(name, s32, int, name, max)                                                                    \
    PB_CLAMPED(name, s16x2, unsigned, __v##name##s2, __vmaxs2)                                               \
    PB_WITH_WINNER(name, s, int)                                                                             \
    PB_WITH_WINNER(name, u, unsigned)
PB_EXTREME(min)
PB_EXTREME(max)
#undef PB_THREE_WAY
#undef PB_CLAMPED
#undef PB_WITH_WINNER
#undef PB_EXTREME
