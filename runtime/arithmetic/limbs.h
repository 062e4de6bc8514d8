/* Two's complement arithmetic on arrays of `n` 64-bit limbs, least significant first.
 * The compiler folds constants with these same functions.
 * Provides: irc_limbs_ */
#ifndef IRC_RT_LIMBS_H
#define IRC_RT_LIMBS_H

#include "runtime/arithmetic/integer_ops.h"
#include "runtime/arithmetic/libm.h"

IRC_INLINE bool irc_limbs_bit(const uint64_t *a, size_t bit) { return a[bit / 64] >> bit % 64 & 1; }
IRC_INLINE bool irc_limbs_is_negative(const uint64_t *a, size_t n) { return a[n - 1] >> 63; }

/* The number of bits up to and including the highest one that is set. */
IRC_INLINE size_t irc_limbs_length(const uint64_t *a, size_t n) {
  while (n && !a[n - 1]) n--;
  return n ? n * 64 - irc_bits_leading_zeros(a[n - 1]) : 0;
}

IRC_INLINE size_t irc_limbs_trailing_zeros(const uint64_t *a, size_t n) {
  for (size_t i = 0; i < n; i++)
    if (a[i]) return i * 64 + irc_bits_trailing_zeros(a[i]);
  return n * 64;
}

IRC_INLINE size_t irc_limbs_count_ones(const uint64_t *a, size_t n) {
  size_t count = 0;
  for (size_t i = 0; i < n; i++) count += irc_bits_count(a[i]);
  return count;
}

/* Sets every bit from `width` up to `bit`. */
IRC_INLINE void irc_limbs_fill_from(uint64_t *a, size_t n, size_t width, bool bit) {
  for (size_t i = width / 64; i < n; i++) {
    const uint64_t high = i == width / 64 ? ~UINT64_C(0) << width % 64 : ~UINT64_C(0);
    a[i] = bit ? a[i] | high : a[i] & ~high;
  }
}

IRC_INLINE int irc_limbs_compare(const uint64_t *a, const uint64_t *b, size_t n, bool is_signed) {
  if (is_signed && irc_limbs_is_negative(a, n) != irc_limbs_is_negative(b, n))
    return irc_limbs_is_negative(a, n) ? -1 : 1;
  while (n--)
    if (a[n] != b[n]) return a[n] < b[n] ? -1 : 1;
  return 0;
}

/* a += b, or a -= b. */
IRC_INLINE void irc_limbs_add(uint64_t *a, const uint64_t *b, size_t n, bool subtract) {
  uint64_t carry = subtract;
  for (size_t i = 0; i < n; i++) {
    const uint64_t addend = subtract ? ~b[i] : b[i], sum = a[i] + addend;
    a[i] = sum + carry;
    carry = sum < addend || a[i] < sum;
  }
}

IRC_INLINE void irc_limbs_negate(uint64_t *a, size_t n) {
  bool carry = true;
  for (size_t i = 0; i < n; i++) {
    a[i] = ~a[i] + carry;
    carry = carry && !a[i];
  }
}

/* Returns the low half of a * b + *carry + addend, and leaves the high half in *carry. */
IRC_INLINE uint64_t irc_limbs_multiply_add(uint64_t a, uint64_t b, uint64_t addend, uint64_t *carry) {
  const uint64_t half = 0xFFFFFFFFu;
  const uint64_t low = (a & half) * (b & half) + (addend & half) + (*carry & half);
  const uint64_t left = (a >> 32) * (b & half) + (low >> 32) + (addend >> 32);
  const uint64_t right = (a & half) * (b >> 32) + (left & half) + (*carry >> 32);
  *carry = (a >> 32) * (b >> 32) + (left >> 32) + (right >> 32);
  return right << 32 | (low & half);
}

/* `product` overlaps neither factor. */
IRC_INLINE void irc_limbs_multiply(uint64_t *product, const uint64_t *a, const uint64_t *b, size_t n) {
  memset(product, 0, n * sizeof *product);
  for (size_t i = 0; i < n; i++) {
    uint64_t carry = 0;
    for (size_t j = 0; a[i] && i + j < n; j++)
      product[i + j] = irc_limbs_multiply_add(a[i], b[j], product[i + j], &carry);
  }
}

IRC_INLINE void irc_limbs_shift_left(uint64_t *a, size_t n, size_t by) {
  const size_t limbs = by / 64, bits = by % 64;
  for (size_t i = n; i--;) {
    const uint64_t high = i >= limbs ? a[i - limbs] : 0, low = i > limbs ? a[i - limbs - 1] : 0;
    a[i] = bits ? high << bits | low >> (64 - bits) : high;
  }
}

IRC_INLINE void irc_limbs_shift_right(uint64_t *a, size_t n, size_t by, bool is_signed) {
  const size_t limbs = by / 64, bits = by % 64;
  const uint64_t fill = is_signed && irc_limbs_is_negative(a, n) ? ~UINT64_C(0) : 0;
  for (size_t i = 0; i < n; i++) {
    const uint64_t low = limbs < n - i ? a[i + limbs] : fill, high = limbs < n - i - 1 ? a[i + limbs + 1] : fill;
    a[i] = bits ? low >> bits | high << (64 - bits) : low;
  }
}

/* Unsigned a /= divisor; returns the remainder. */
IRC_INLINE uint32_t irc_limbs_divide_small(uint64_t *a, size_t n, uint32_t divisor) {
  uint64_t rest = 0;
  while (n--) {
    const uint64_t high = rest << 32 | a[n] >> 32, low = (high % divisor) << 32 | (a[n] & 0xFFFFFFFFu);
    a[n] = (high / divisor) << 32 | low / divisor;
    rest = low % divisor;
  }
  return (uint32_t)rest;
}

/* Leaves the quotient, rounded towards zero, in `a` and the remainder in `rest`. Overwrites `b`. */
IRC_INLINE void irc_limbs_divide(uint64_t *a, uint64_t *b, uint64_t *rest, size_t n, bool is_signed) {
  const bool negative_a = is_signed && irc_limbs_is_negative(a, n);
  const bool negative_b = is_signed && irc_limbs_is_negative(b, n);
  if (negative_a) irc_limbs_negate(a, n);
  if (negative_b) irc_limbs_negate(b, n);
  memset(rest, 0, n * sizeof *rest);
  if (irc_limbs_length(b, n) <= 32) {
    rest[0] = irc_limbs_divide_small(a, n, (uint32_t)b[0]);
  } else {
    for (size_t bit = irc_limbs_length(a, n); bit--;) {
      irc_limbs_shift_left(rest, n, 1);
      rest[0] |= irc_limbs_bit(a, bit);
      a[bit / 64] &= ~(UINT64_C(1) << bit % 64);
      if (irc_limbs_compare(rest, b, n, false) < 0) continue;
      irc_limbs_add(rest, b, n, true);
      a[bit / 64] |= UINT64_C(1) << bit % 64;
    }
  }
  if (negative_a != negative_b) irc_limbs_negate(a, n);
  if (negative_a) irc_limbs_negate(rest, n);
}

/* Rounds once, to nearest even, to `precision` <= 53 bits, so that narrowing the result is exact.
 * Overwrites `a`. */
IRC_INLINE double irc_limbs_to_float(uint64_t *a, size_t n, bool is_signed, unsigned precision) {
  const bool negative = is_signed && irc_limbs_is_negative(a, n);
  if (negative) irc_limbs_negate(a, n);
  const size_t length = irc_limbs_length(a, n), dropped = length > precision ? length - precision : 0;
  const bool round_up = dropped && irc_limbs_bit(a, dropped - 1) &&
                        (irc_limbs_bit(a, dropped) || irc_limbs_trailing_zeros(a, n) < dropped - 1);
  irc_limbs_shift_right(a, n, dropped, false);
  const double magnitude = ldexp((double)(a[0] + round_up), (int)dropped);
  return negative ? -magnitude : magnitude;
}

/* Rounds towards zero and wraps. Infinities and NaN give 0. */
IRC_INLINE void irc_limbs_from_float(uint64_t *a, size_t n, double x) {
  int exponent = 0;
  memset(a, 0, n * sizeof *a);
  if (!irc_libm_is_finite(x)) return;
  a[0] = (uint64_t)ldexp(frexp(fabs(x), &exponent), 53);
  if (exponent > 53) irc_limbs_shift_left(a, n, (size_t)(exponent - 53));
  else irc_limbs_shift_right(a, n, (size_t)(53 - exponent), false);
  if (x < 0) irc_limbs_negate(a, n);
}

/* Truncates or extends an integer of `from_size` bytes to one of `to_size`, both whole limbs. */
IRC_INLINE void irc_limbs_resize(void *to, size_t to_size, const void *from, size_t from_size, bool is_signed) {
  uint64_t top;
  memcpy(&top, (const char *)from + from_size - sizeof top, sizeof top);
  memset(to, is_signed && top >> 63 ? 0xFF : 0, to_size);
  memcpy(to, from, to_size < from_size ? to_size : from_size);
}

#endif
