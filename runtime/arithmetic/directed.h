/* Arithmetic on doubles with a rounding mode of its own. It works on integers, since C compilers move float ops across
 * fesetround, and since processors lack rounding to nearest with ties away from zero.
 * Provides: irc_directed_ */
#ifndef IRC_RT_DIRECTED_H
#define IRC_RT_DIRECTED_H

#include "runtime/arithmetic/i128.h"
#include "runtime/arithmetic/libm.h"

/* As arith numbers them. To nearest even is C's own arithmetic. */
enum { IRC_DIRECTED_DOWN = 1, IRC_DIRECTED_UP, IRC_DIRECTED_TO_ZERO, IRC_DIRECTED_NEAREST_AWAY };

enum {
  IRC_DIRECTED_DIGITS = 53,
  IRC_DIRECTED_LEAST_EXPONENT = -1074, /* Of the last digit of any double. */
  IRC_DIRECTED_MOST_EXPONENT = 971,    /* Of the last digit of the greatest. */
  IRC_DIRECTED_ALIGNED_BITS = 126      /* Leaves room for the carry of a sum. */
};

/* digits * 2^exponent. The lowest digit is set if any that were dropped below it were. */
typedef struct {
  irc_i128 digits;
  int32_t exponent;
  bool is_negative;
} irc_directed_number;

IRC_INLINE int32_t irc_directed_length(irc_i128 digits) {
  return 128 - (int32_t)irc_i128_to_u64(irc_i128_ctlz(digits, 128));
}

IRC_INLINE irc_directed_number irc_directed_with_exponent(irc_directed_number x, int32_t exponent) {
  const int32_t by = exponent - x.exponent;
  x.exponent = exponent;
  if (by <= 0) {
    const irc_i128 count = irc_i128_from_u64((uint64_t)-by);
    x.digits = irc_i128_shl(x.digits, count);
  } else {
    const irc_i128 count = irc_i128_from_u64((uint64_t)(by < 127 ? by : 127));
    const irc_i128 kept = irc_i128_shru(x.digits, count), restored = irc_i128_shl(kept, count);
    const irc_i128 sticky = irc_i128_from_u64(irc_i128_cmpu(restored, x.digits) != 0);
    x.digits = irc_i128_or(kept, sticky);
  }
  return x;
}

IRC_INLINE irc_directed_number irc_directed_aligned(irc_directed_number x) {
  return irc_directed_with_exponent(x, x.exponent + irc_directed_length(x.digits) - IRC_DIRECTED_ALIGNED_BITS);
}

/* `x` is finite, and not zero. */
IRC_INLINE irc_directed_number irc_directed_split(double x) {
  irc_directed_number number;
  int exponent;
  number.digits = irc_i128_from_u64((uint64_t)ldexp(frexp(fabs(x), &exponent), IRC_DIRECTED_DIGITS));
  number.exponent = exponent - IRC_DIRECTED_DIGITS;
  number.is_negative = x < 0;
  return number;
}

IRC_INLINE double irc_directed_round(irc_directed_number x, uint32_t mode) {
  const bool is_outwards = mode == (x.is_negative ? IRC_DIRECTED_DOWN : IRC_DIRECTED_UP);
  int32_t last = x.exponent + irc_directed_length(x.digits) - IRC_DIRECTED_DIGITS;
  if (last < IRC_DIRECTED_LEAST_EXPONENT) last = IRC_DIRECTED_LEAST_EXPONENT;

  /* Two more digits say whether the rest is a half or more, and whether there is any. */
  x = irc_directed_with_exponent(x, last - 2);
  uint64_t digits = irc_i128_to_u64(x.digits);
  digits = (digits + (is_outwards ? 3u : mode == IRC_DIRECTED_NEAREST_AWAY ? 2u : 0u)) >> 2;

  if (last > IRC_DIRECTED_MOST_EXPONENT && !is_outwards && mode != IRC_DIRECTED_NEAREST_AWAY) {
    digits = (UINT64_C(1) << IRC_DIRECTED_DIGITS) - 1;
    last = IRC_DIRECTED_MOST_EXPONENT;
  }
  return ldexp(x.is_negative ? -(double)digits : (double)digits, (int)last);
}

IRC_INLINE irc_directed_number irc_directed_product(double x, double y) {
  irc_directed_number product = irc_directed_split(x);
  const irc_directed_number factor = irc_directed_split(y);
  product.digits = irc_i128_mul(product.digits, factor.digits);
  product.exponent += factor.exponent;
  product.is_negative = product.is_negative != factor.is_negative;
  return product;
}

/* Zeros, infinities and NaNs give results that need no rounding. */
IRC_INLINE bool irc_directed_is_special(double x, double y) {
  return x == 0 || y == 0 || !irc_libm_is_finite(x) || !irc_libm_is_finite(y);
}

IRC_INLINE double irc_directed_mul(double x, double y, uint32_t mode) {
  return irc_directed_is_special(x, y) ? x * y : irc_directed_round(irc_directed_product(x, y), mode);
}

IRC_INLINE double irc_directed_div(double x, double y, uint32_t mode) {
  if (irc_directed_is_special(x, y)) return x / y;

  const irc_directed_number divisor = irc_directed_split(y);
  irc_directed_number quotient = irc_directed_aligned(irc_directed_split(x));
  const irc_i128 rest = irc_i128_remu(quotient.digits, divisor.digits);
  const irc_i128 sticky = irc_i128_from_u64(irc_i128_to_u64(rest) != 0);
  quotient.digits = irc_i128_divu(quotient.digits, divisor.digits);
  quotient.digits = irc_i128_or(quotient.digits, sticky);
  quotient.exponent -= divisor.exponent;
  quotient.is_negative = quotient.is_negative != divisor.is_negative;
  return irc_directed_round(quotient, mode);
}

/* A sum that cancels is -0 when rounding down, and otherwise +0. */
IRC_INLINE double irc_directed_exact_sum(double x, double y, uint32_t mode) {
  return mode == IRC_DIRECTED_DOWN && x + y == 0 ? copysign(0, copysign(1, x) + copysign(1, y) - 1) : x + y;
}

IRC_INLINE double irc_directed_fma(double x, double y, double z, uint32_t mode) {
  if (irc_directed_is_special(x, y)) return irc_directed_exact_sum(x * y, z, mode);
  if (!irc_libm_is_finite(z)) return z;
  if (z == 0) return irc_directed_mul(x, y, mode);

  irc_directed_number larger = irc_directed_aligned(irc_directed_product(x, y));
  irc_directed_number smaller = irc_directed_aligned(irc_directed_split(z));
  if (larger.exponent < smaller.exponent ||
      (larger.exponent == smaller.exponent && irc_i128_cmpu(larger.digits, smaller.digits) < 0)) {
    const irc_directed_number swapped = larger;
    larger = smaller;
    smaller = swapped;
  }

  smaller = irc_directed_with_exponent(smaller, larger.exponent);
  if (larger.is_negative == smaller.is_negative) larger.digits = irc_i128_add(larger.digits, smaller.digits);
  else larger.digits = irc_i128_sub(larger.digits, smaller.digits);
  return irc_directed_length(larger.digits) ? irc_directed_round(larger, mode) : irc_directed_exact_sum(-z, z, mode);
}

IRC_INLINE double irc_directed_add(double x, double y, uint32_t mode) { return irc_directed_fma(x, 1, y, mode); }
IRC_INLINE double irc_directed_sub(double x, double y, uint32_t mode) { return irc_directed_fma(x, 1, -y, mode); }

#endif
