/* The operations on f32 and f64 that libm lacks, or defines differently from MLIR.
 * Provides: irc_f32_ irc_f64_ */
#ifndef IRC_RT_FLOATS_H
#define IRC_RT_FLOATS_H

#include "runtime/arithmetic/libm.h"

/* `maximum` and `minimum` give NaN if either operand is one; `maxnum` and `minnum` give the other operand.
 * All four order -0 below +0, which combining the bits of equal operands does.
 * They choose by masks, since gcc does not vectorise a comparison of floats that is behind another. */
#define IRC_DEFINE_FLOAT_OPS(name, T, Bits) \
  IRC_INLINE T irc_##name##_from_bits(Bits bits) { \
    T x; \
    memcpy(&x, &bits, sizeof x); \
    return x; \
  } \
  IRC_INLINE Bits irc_##name##_bits(T x) { \
    Bits bits; \
    memcpy(&bits, &x, sizeof bits); \
    return bits; \
  } \
  IRC_INLINE T irc_##name##_choose(bool is_first, T first, T second) { \
    const Bits mask = 0 - (Bits)is_first; \
    return irc_##name##_from_bits((irc_##name##_bits(first) & mask) | (irc_##name##_bits(second) & ~mask)); \
  } \
  IRC_INLINE T irc_##name##_larger(T a, T b) { \
    const T tie = irc_##name##_from_bits(irc_##name##_bits(a) & irc_##name##_bits(b)); \
    return irc_##name##_choose(a == b, tie, a > b ? a : b); \
  } \
  IRC_INLINE T irc_##name##_smaller(T a, T b) { \
    const T tie = irc_##name##_from_bits(irc_##name##_bits(a) | irc_##name##_bits(b)); \
    return irc_##name##_choose(a == b, tie, a < b ? a : b); \
  } \
  IRC_INLINE T irc_##name##_maximum(T a, T b) { return irc_##name##_choose(a != a, a, irc_##name##_larger(a, b)); } \
  IRC_INLINE T irc_##name##_minimum(T a, T b) { return irc_##name##_choose(a != a, a, irc_##name##_smaller(a, b)); } \
  IRC_INLINE T irc_##name##_at_least(T a, T bound) { return irc_##name##_choose(a <= bound, bound, a); } \
  IRC_INLINE T irc_##name##_at_most(T a, T bound) { return irc_##name##_choose(a >= bound, bound, a); } \
  IRC_INLINE T irc_##name##_maxnum(T a, T b) { return irc_##name##_choose(b != b, a, irc_##name##_larger(a, b)); } \
  IRC_INLINE T irc_##name##_minnum(T a, T b) { return irc_##name##_choose(b != b, a, irc_##name##_smaller(a, b)); } \
  IRC_INLINE T irc_##name##_divide(T a, T b) { return a / b; } \
  IRC_INLINE bool irc_##name##_unordered(T a, T b) { return a != a || b != b; } \
  IRC_INLINE bool irc_##name##_differ(T a, T b) { return (a < b) != (a > b); } \
  IRC_INLINE T irc_##name##_powi(T base, uint64_t magnitude, bool reciprocal) { \
    T result = 1; \
    for (; magnitude; magnitude >>= 1) { \
      if (magnitude & 1) result = irc_rounded(result * base); \
      base *= base; \
    } \
    return reciprocal ? 1 / result : result; \
  }

IRC_DEFINE_FLOAT_OPS(f32, float, uint32_t)
IRC_DEFINE_FLOAT_OPS(f64, double, uint64_t)

/* Rounds towards zero. What does not fit gives the least integer, where C's conversion would be undefined. */
IRC_INLINE uint32_t irc_f32_to_i32(float x) {
  return (uint32_t)(int32_t)irc_f32_choose((irc_f32_bits(x) & 0x7FFFFFFFu) < irc_f32_bits(0x1p31f), x, -0x1p31f);
}

/* a * b + c for operands narrower than f32, whose product is exact. The sum is rounded to odd,
 * so that narrowing it afterwards rounds the exact result. */
IRC_INLINE double irc_f64_fma_to_odd(double a, double b, double c) {
  const double product = a * b;
  const double sum = product + c;
  const double part_of_c = sum - product;
  const double error = (product - (sum - part_of_c)) + (c - part_of_c);
  const uint64_t bits = irc_f64_bits(sum);
  if (!irc_f64_differ(error, 0) || bits & 1) return sum;
  return irc_f64_from_bits((error > 0) == (sum > 0) ? bits + 1 : bits - 1);
}

#endif
