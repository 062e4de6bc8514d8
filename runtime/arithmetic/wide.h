/* Integers of more than 64 bits. IRC_WIDE_TYPE(256) defines irc_i256 and the operations that
 * integer_ops.h gives native integers, with functions in place of C's operators.
 * Provides: irc_wide_ */
#ifndef IRC_RT_WIDE_H
#define IRC_RT_WIDE_H

#include "runtime/arithmetic/limbs.h"

/* `bits` is a multiple of 128, which gives the size that LLVM gives such integers. */
#define IRC_WIDE_TYPE(bits) \
  typedef struct { \
    uint64_t limb[(bits) / 64]; \
  } irc_i##bits; \
  IRC_WIDE_ARITHMETIC(irc_i##bits, (bits) / 64) \
  IRC_WIDE_RARE_OPS(irc_i##bits, (bits) / 64) \
  IRC_DEFINE_ACCESSORS(i##bits, irc_i##bits, irc_i##bits)

/* Defines irc_iTO_from_iFROM, which truncates or extends. */
#define IRC_WIDE_RESIZE(to, from) \
  IRC_INLINE irc_i##to irc_i##to##_from_i##from(irc_i##from x, bool is_signed) { \
    irc_i##to result; \
    return irc_limbs_resize(&result, sizeof result, &x, sizeof x, is_signed), result; \
  }

#define IRC_WIDE_BITWISE(T, n, name, op) \
  IRC_INLINE T T##_##name(T a, T b) { \
    for (size_t i = 0; i < (n); i++) a.limb[i] op b.limb[i]; \
    return a; \
  }

#define IRC_WIDE_ARITHMETIC(T, n) \
  IRC_WIDE_BITWISE(T, n, and, &=) \
  IRC_WIDE_BITWISE(T, n, or, |=) \
  IRC_WIDE_BITWISE(T, n, xor, ^=) \
  IRC_INLINE T T##_mask(T a, unsigned width) { return irc_limbs_fill_from(a.limb, n, width, false), a; } \
  IRC_INLINE T T##_sext(T a, unsigned width) { \
    return irc_limbs_fill_from(a.limb, n, width, irc_limbs_bit(a.limb, width - 1)), a; \
  } \
  IRC_INLINE T T##_from_u64(uint64_t x) { \
    const T result = {{x}}; \
    return result; \
  } \
  IRC_INLINE T T##_from_i64(int64_t x) { return T##_sext(T##_from_u64((uint64_t)x), 64); } \
  IRC_INLINE uint64_t T##_to_u64(T a) { return a.limb[0]; } \
  IRC_INLINE int T##_cmpu(T a, T b) { return irc_limbs_compare(a.limb, b.limb, n, false); } \
  IRC_INLINE int T##_cmps(T a, T b) { return irc_limbs_compare(a.limb, b.limb, n, true); } \
  IRC_INLINE T T##_add(T a, T b) { return irc_limbs_add(a.limb, b.limb, n, false), a; } \
  IRC_INLINE T T##_sub(T a, T b) { return irc_limbs_add(a.limb, b.limb, n, true), a; } \
  IRC_INLINE T T##_mul(T a, T b) { \
    T product; \
    return irc_limbs_multiply(product.limb, a.limb, b.limb, n), product; \
  } \
  IRC_INLINE T T##_remu(T a, T b) { \
    T rest; \
    return irc_limbs_divide(a.limb, b.limb, rest.limb, n, false), rest; \
  } \
  IRC_INLINE T T##_rems(T a, T b) { \
    T rest; \
    return irc_limbs_divide(a.limb, b.limb, rest.limb, n, true), rest; \
  } \
  /* An inexact quotient is rounded up for a `direction` of 1, down for -1, and towards zero for 0. */ \
  IRC_INLINE T T##_divide(T a, T b, bool is_signed, int direction) { \
    const int sign = is_signed && irc_limbs_is_negative(a.limb, n) != irc_limbs_is_negative(b.limb, n) ? -1 : 1; \
    T rest; \
    irc_limbs_divide(a.limb, b.limb, rest.limb, n, is_signed); \
    return sign == direction && irc_limbs_length(rest.limb, n) ? T##_add(a, T##_from_i64(sign)) : a; \
  } \
  IRC_INLINE T T##_divu(T a, T b) { return T##_divide(a, b, false, 0); } \
  IRC_INLINE T T##_divs(T a, T b) { return T##_divide(a, b, true, 0); } \
  IRC_INLINE T T##_ceildivu(T a, T b) { return T##_divide(a, b, false, 1); } \
  IRC_INLINE T T##_ceildivs(T a, T b) { return T##_divide(a, b, true, 1); } \
  IRC_INLINE T T##_floordivs(T a, T b) { return T##_divide(a, b, true, -1); } \
  IRC_INLINE T T##_shl(T a, T b) { return irc_limbs_shift_left(a.limb, n, (size_t)b.limb[0]), a; } \
  IRC_INLINE T T##_shru(T a, T b) { return irc_limbs_shift_right(a.limb, n, (size_t)b.limb[0], false), a; } \
  IRC_INLINE T T##_shrs(T a, T b) { return irc_limbs_shift_right(a.limb, n, (size_t)b.limb[0], true), a; } \
  IRC_INLINE T T##_maxs(T a, T b) { return T##_cmps(a, b) > 0 ? a : b; } \
  IRC_INLINE T T##_mins(T a, T b) { return T##_cmps(a, b) < 0 ? a : b; } \
  IRC_INLINE T T##_maxu(T a, T b) { return T##_cmpu(a, b) > 0 ? a : b; } \
  IRC_INLINE T T##_minu(T a, T b) { return T##_cmpu(a, b) < 0 ? a : b; } \
  IRC_INLINE T T##_abs(T a) { return irc_limbs_is_negative(a.limb, n) ? T##_sub(T##_from_u64(0), a) : a; } \
  IRC_INLINE T T##_pow(T base, T exponent) { \
    T result = T##_from_u64(1); \
    if (irc_limbs_is_negative(exponent.limb, n) && T##_cmpu(T##_abs(base), result)) return T##_from_u64(0); \
    for (size_t bit = irc_limbs_length(exponent.limb, n); bit--;) { \
      result = T##_mul(result, result); \
      if (irc_limbs_bit(exponent.limb, bit)) result = T##_mul(result, base); \
    } \
    return result; \
  } \
  IRC_INLINE T T##_fptosi(double x) { \
    T result; \
    return irc_limbs_from_float(result.limb, n, x), result; \
  } \
  IRC_INLINE T T##_fptoui(double x) { return T##_fptosi(x); }

/* The rarer operations, which serve a native 128-bit type too. The first two are for signed integers of `width` bits.
 */
#define IRC_WIDE_RARE_OPS(T, n) \
  IRC_INLINE T T##_with_signs(T (*operation)(T, T), T a, T b, unsigned width) { \
    a = T##_sext(a, width); \
    return operation(a, T##_sext(b, width)); \
  } \
  IRC_INLINE int T##_cmp_with_signs(T a, T b, unsigned width) { \
    a = T##_sext(a, width); \
    return T##_cmps(a, T##_sext(b, width)); \
  } \
  IRC_INLINE T T##_ctpop(T a) { \
    uint64_t limbs[n]; \
    memcpy(limbs, &a, sizeof a); \
    return T##_from_u64(irc_limbs_count_ones(limbs, n)); \
  } \
  IRC_INLINE T T##_ctlz(T a, unsigned width) { \
    uint64_t limbs[n]; \
    memcpy(limbs, &a, sizeof a); \
    return T##_from_u64(width - irc_limbs_length(limbs, n)); \
  } \
  IRC_INLINE T T##_cttz(T a, unsigned width) { \
    uint64_t limbs[n]; \
    memcpy(limbs, &a, sizeof a); \
    return T##_from_u64(irc_limbs_length(limbs, n) ? irc_limbs_trailing_zeros(limbs, n) : width); \
  } \
  IRC_INLINE double T##_to_float(T a, bool is_signed, unsigned precision) { \
    uint64_t limbs[n]; \
    memcpy(limbs, &a, sizeof a); \
    return irc_limbs_to_float(limbs, n, is_signed, precision); \
  }

#endif
