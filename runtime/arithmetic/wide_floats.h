/* f80 and f128, where the C compiler has those formats. A module that needs one which it lacks has an #error.
 * Provides: irc_f80 irc_f128 irc_long_double */
#ifndef IRC_RT_WIDE_FLOATS_H
#define IRC_RT_WIDE_FLOATS_H

#include "runtime/arithmetic/libm.h"

/* On 32-bit x86 a long double takes 12 bytes, and irc lays it out in 16. */
#if defined(__x86_64__) && !defined(__PCC__) && \
    ((defined(__LDBL_MANT_DIG__) && __LDBL_MANT_DIG__ == 64) || (defined(__TINYC__) && !defined(_WIN32)))
#define IRC_F80_EXISTS 1
#else
#define IRC_F80_EXISTS 0
#endif

#if defined(__LDBL_MANT_DIG__) && __LDBL_MANT_DIG__ == 113
#define IRC_F128_IS_LONG_DOUBLE 1
#else
#define IRC_F128_IS_LONG_DOUBLE 0
#endif

#if IRC_F128_IS_LONG_DOUBLE || (defined(__SIZEOF_FLOAT128__) && !defined(__PCC__))
#define IRC_F128_EXISTS 1
#else
#define IRC_F128_EXISTS 0
#endif

/* Which of a value's two words of 64 bits is the lower. */
#if defined(__BYTE_ORDER__) && defined(__ORDER_BIG_ENDIAN__) && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
#define IRC_LONG_DOUBLE_LOW_WORD 1
#else
#define IRC_LONG_DOUBLE_LOW_WORD 0
#endif

/* `outcomes` has a bit for each of equal, greater, less and unordered. */
#define IRC_LONG_DOUBLE_DEFINE(T, bytes) \
  IRC_INLINE T T##_add(T x, T y) { return x + y; } \
  IRC_INLINE T T##_sub(T x, T y) { return x - y; } \
  IRC_INLINE T T##_mul(T x, T y) { return x * y; } \
  IRC_INLINE T T##_div(T x, T y) { return x / y; } \
  IRC_INLINE bool T##_is(T x, T y, uint32_t outcomes) { \
    return (outcomes & (x == y ? 1u : x > y ? 2u : x < y ? 4u : 8u)) != 0; \
  } \
  IRC_INLINE T T##_from_f64(double x) { return (T)x; } \
  IRC_INLINE T T##_from_i64(uint64_t x) { return x >> 63 ? -(T)(0 - x) : (T)x; } \
  IRC_INLINE T T##_from_u64(uint64_t x) { return (T)x; } \
  IRC_INLINE float T##_to_f32(T x) { return (float)x; } \
  IRC_INLINE double T##_to_f64(T x) { return (double)x; } \
  IRC_INLINE uint64_t T##_to_integer(T x) { \
    const T limit = (T)18446744073709551616.0; \
    return x >= 0 && x < limit ? (uint64_t)x : x < 0 && x > -limit ? 0 - (uint64_t)-x : 0; \
  } \
  IRC_INLINE T T##_from_words(uint64_t low, uint64_t high) { \
    uint64_t words[2]; \
    T x; \
    words[IRC_LONG_DOUBLE_LOW_WORD] = low; \
    words[!IRC_LONG_DOUBLE_LOW_WORD] = high; \
    memcpy(&x, words, sizeof x); \
    return x; \
  } \
  IRC_INLINE uint64_t T##_word(T x, bool is_high) { \
    uint64_t words[2] = {0, 0}; \
    memcpy(words, &x, bytes); \
    return words[is_high != IRC_LONG_DOUBLE_LOW_WORD]; \
  }

#if IRC_F80_EXISTS
typedef long double irc_f80;
IRC_LONG_DOUBLE_DEFINE(irc_f80, 10)
#endif

#if IRC_F128_IS_LONG_DOUBLE
typedef long double irc_f128;
#elif IRC_F128_EXISTS
__extension__ typedef __float128 irc_f128;
#endif
#if IRC_F128_EXISTS
IRC_LONG_DOUBLE_DEFINE(irc_f128, 16)
#endif

/* libm's function of long doubles, as irc_long_double_NAME. */
#if IRC_F80_EXISTS || IRC_F128_IS_LONG_DOUBLE
#if IRC_DECLARES_LIBC
#define IRC_LONG_DOUBLE_DECLARE(name, parameters) IRC_HOST long double(name) parameters;
#else
#define IRC_LONG_DOUBLE_DECLARE(name, parameters)
#endif
#define IRC_LONG_DOUBLE_UNARY(name) \
  IRC_LONG_DOUBLE_DECLARE(name##l, (long double)) \
  IRC_INLINE long double irc_long_double_##name(long double x) { return name##l(x); }
#define IRC_LONG_DOUBLE_BINARY(name) \
  IRC_LONG_DOUBLE_DECLARE(name##l, (long double, long double)) \
  IRC_INLINE long double irc_long_double_##name(long double x, long double y) { return name##l(x, y); }

IRC_LONG_DOUBLE_UNARY(acos)
IRC_LONG_DOUBLE_UNARY(acosh)
IRC_LONG_DOUBLE_UNARY(asin)
IRC_LONG_DOUBLE_UNARY(asinh)
IRC_LONG_DOUBLE_UNARY(atan)
IRC_LONG_DOUBLE_UNARY(atanh)
IRC_LONG_DOUBLE_UNARY(cbrt)
IRC_LONG_DOUBLE_UNARY(ceil)
IRC_LONG_DOUBLE_UNARY(cos)
IRC_LONG_DOUBLE_UNARY(cosh)
IRC_LONG_DOUBLE_UNARY(erf)
IRC_LONG_DOUBLE_UNARY(erfc)
IRC_LONG_DOUBLE_UNARY(exp)
IRC_LONG_DOUBLE_UNARY(exp2)
IRC_LONG_DOUBLE_UNARY(expm1)
IRC_LONG_DOUBLE_UNARY(floor)
IRC_LONG_DOUBLE_UNARY(log)
IRC_LONG_DOUBLE_UNARY(log10)
IRC_LONG_DOUBLE_UNARY(log1p)
IRC_LONG_DOUBLE_UNARY(log2)
IRC_LONG_DOUBLE_UNARY(nearbyint)
IRC_LONG_DOUBLE_UNARY(round)
IRC_LONG_DOUBLE_UNARY(sin)
IRC_LONG_DOUBLE_UNARY(sinh)
IRC_LONG_DOUBLE_UNARY(sqrt)
IRC_LONG_DOUBLE_UNARY(tan)
IRC_LONG_DOUBLE_UNARY(tanh)
IRC_LONG_DOUBLE_UNARY(trunc)
IRC_LONG_DOUBLE_BINARY(atan2)
IRC_LONG_DOUBLE_BINARY(fmax)
IRC_LONG_DOUBLE_BINARY(fmin)
IRC_LONG_DOUBLE_BINARY(fmod)
IRC_LONG_DOUBLE_BINARY(pow)

IRC_LONG_DOUBLE_DECLARE(fmal, (long double, long double, long double))
IRC_INLINE long double irc_long_double_fma(long double x, long double y, long double z) { return fmal(x, y, z); }
#endif

#endif
