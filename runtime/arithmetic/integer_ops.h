/* The integer operations that C has no safe operator for, written once for every native width.
 * Results wrap. Where MLIR gives poison they give some value; only division by zero is undefined. */
#ifndef IRC_RT_INTEGER_OPS_H
#define IRC_RT_INTEGER_OPS_H

#include "runtime/base.h"

#if IRC_GNU
IRC_INLINE unsigned irc_bits_leading_zeros(uint64_t x) { return x ? (unsigned)__builtin_clzll(x) : 64; }
IRC_INLINE unsigned irc_bits_trailing_zeros(uint64_t x) { return x ? (unsigned)__builtin_ctzll(x) : 64; }
IRC_INLINE unsigned irc_bits_count(uint64_t x) { return (unsigned)__builtin_popcountll(x); }
#else
IRC_INLINE unsigned irc_bits_count(uint64_t x) {
  unsigned count = 0;
  for (; x; x &= x - 1) count++;
  return count;
}
IRC_INLINE unsigned irc_bits_leading_zeros(uint64_t x) {
  unsigned count = 64;
  for (; x; x >>= 1) count--;
  return count;
}
IRC_INLINE unsigned irc_bits_trailing_zeros(uint64_t x) { return irc_bits_count(~x & (x - 1)); }
#endif

/* Defines irc_NAME_OP on values of type T. U and S are its unsigned and signed forms; `1u *` keeps a
 * narrow U from being promoted to int. A `width` parameter serves integers narrower than T. */
#define IRC_DEFINE_INTEGER_OPS(name, T, U, S, bits) \
  IRC_INLINE T irc_##name##_add(T a, T b) { return (T)((U)a + (U)b); } \
  IRC_INLINE T irc_##name##_sub(T a, T b) { return (T)((U)a - (U)b); } \
  IRC_INLINE T irc_##name##_mul(T a, T b) { return (T)(1u * (U)a * (U)b); } \
  IRC_INLINE T irc_##name##_divu(T a, T b) { return (T)((U)a / (U)b); } \
  IRC_INLINE T irc_##name##_remu(T a, T b) { return (T)((U)a % (U)b); } \
  IRC_INLINE T irc_##name##_divs(T a, T b) { return (T)((S)a / (S)b); } \
  IRC_INLINE T irc_##name##_rems(T a, T b) { return (T)((S)b == -1 ? 0 : (S)a % (S)b); } \
  IRC_INLINE T irc_##name##_ceildivu(T a, T b) { return (T)((U)a / (U)b + ((U)a % (U)b != 0)); } \
  IRC_INLINE T irc_##name##_ceildivs(T a, T b) { \
    return (T)((S)a / (S)b + ((S)a % (S)b != 0 && ((S)a < 0) == ((S)b < 0))); \
  } \
  IRC_INLINE T irc_##name##_floordivs(T a, T b) { \
    return (T)((S)a / (S)b - ((S)a % (S)b != 0 && ((S)a < 0) != ((S)b < 0))); \
  } \
  IRC_INLINE T irc_##name##_shl(T a, T b) { return (T)(1u * (U)a << ((U)b & ((bits) - 1))); } \
  IRC_INLINE T irc_##name##_shru(T a, T b) { return (T)((U)a >> ((U)b & ((bits) - 1))); } \
  IRC_INLINE T irc_##name##_shrs(T a, T b) { \
    const unsigned by = (unsigned)((U)b & ((bits) - 1)); \
    return (T)((S)a < 0 ? ~(~(S)a >> by) : (S)a >> by); \
  } \
  IRC_INLINE T irc_##name##_maxs(T a, T b) { return (S)a > (S)b ? a : b; } \
  IRC_INLINE T irc_##name##_mins(T a, T b) { return (S)a < (S)b ? a : b; } \
  IRC_INLINE T irc_##name##_maxu(T a, T b) { return (U)a > (U)b ? a : b; } \
  IRC_INLINE T irc_##name##_minu(T a, T b) { return (U)a < (U)b ? a : b; } \
  IRC_INLINE T irc_##name##_abs(T a) { return (S)a < 0 ? (T)(0u - (U)a) : a; } \
  IRC_INLINE T irc_##name##_pow(T base, T exponent) { \
    T result = 1; \
    if ((S)exponent < 0 && (S)base != 1 && (S)base != -1) return 0; \
    for (U rest = (U)exponent; rest; rest = (U)(rest >> 1)) { \
      if (rest & 1) result = irc_##name##_mul(result, base); \
      base = irc_##name##_mul(base, base); \
    } \
    return result; \
  } \
  IRC_INLINE T irc_##name##_mask(T a, unsigned width) { return (T)((U)a & (((U)1 << width) - 1u)); } \
  IRC_INLINE T irc_##name##_sext(T a, unsigned width) { \
    const U sign = (U)((U)1 << width >> 1); \
    return (T)(((U)a ^ sign) - sign); \
  } \
  IRC_INLINE T irc_##name##_fptosi(double x) { \
    const double limit = (double)((U)1 << ((bits) - 1)); \
    return (T)(x > -limit && x < limit ? (U)(S)x : (U)((U)1 << ((bits) - 1))); \
  } \
  IRC_INLINE T irc_##name##_fptoui(double x) { \
    return (T)(x > -1.0 && x < 2.0 * (double)((U)1 << ((bits) - 1)) ? (U)x : (U)0); \
  }

/* Adds the bit counts, for a T of at most 64 bits. */
#define IRC_DEFINE_BIT_COUNTS(name, T, U) \
  IRC_INLINE T irc_##name##_ctpop(T a) { return (T)irc_bits_count((U)a); } \
  IRC_INLINE T irc_##name##_ctlz(T a, unsigned width) { return (T)(irc_bits_leading_zeros((U)a) - (64 - width)); } \
  IRC_INLINE T irc_##name##_cttz(T a, unsigned width) { return (T)(a ? irc_bits_trailing_zeros((U)a) : width); }

#endif
