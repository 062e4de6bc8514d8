/* Conversions between double and the bits of any narrower float format.
 * The compiler reads and folds constants with these same functions.
 * Provides: irc_narrow_ irc_bf16_ irc_f16_ */
#ifndef IRC_RT_NARROW_H
#define IRC_RT_NARROW_H

#include "runtime/arithmetic/floats.h"

/* What a format does with its largest exponent. */
enum {
  IRC_NARROW_IEEE,     /* infinities and NaNs */
  IRC_NARROW_ONES_NAN, /* no infinity; all ones is NaN */
  IRC_NARROW_ZERO_NAN, /* no infinity; negative zero is NaN */
  IRC_NARROW_FINITE,   /* neither; overflow saturates */
  IRC_NARROW_SCALE     /* a bare exponent with no sign and no zero; all ones is NaN */
};

/* In the order of arith.truncf's rounding modes. */
enum { IRC_NARROW_NEAREST_EVEN, IRC_NARROW_DOWN, IRC_NARROW_UP, IRC_NARROW_TOWARD_ZERO, IRC_NARROW_NEAREST_AWAY };

/* A format is one integer, so that a call with a constant one compiles to that format's code alone. */
#define IRC_NARROW_FORMAT(exponent_bits, fraction_bits, bias, kind) \
  ((uint32_t)(exponent_bits) | (uint32_t)(fraction_bits) << 8 | (uint32_t)(bias) << 16 | (uint32_t)(kind) << 24)
#define IRC_NARROW_EXPONENT_BITS(format) ((format) & 0xFF)
#define IRC_NARROW_FRACTION_BITS(format) ((format) >> 8 & 0xFF)
#define IRC_NARROW_BIAS(format) ((int)((format) >> 16 & 0xFF))
#define IRC_NARROW_KIND(format) ((format) >> 24)

IRC_INLINE double irc_narrow_decode(uint32_t bits, uint32_t format) {
  const uint32_t fraction_bits = IRC_NARROW_FRACTION_BITS(format), kind = IRC_NARROW_KIND(format);
  const uint32_t sign = UINT32_C(1) << (IRC_NARROW_EXPONENT_BITS(format) + fraction_bits), ones = sign - 1;
  const uint32_t exponent = (bits & ones) >> fraction_bits, fraction = bits & ((UINT32_C(1) << fraction_bits) - 1);
  const uint64_t wide_sign = (uint64_t)((bits & sign) != 0) << 63;
  const uint64_t wide_fraction = (uint64_t)fraction << (52 - fraction_bits);
  if (kind == IRC_NARROW_IEEE && exponent == ones >> fraction_bits)
    return irc_f64_from_bits(wide_sign | UINT64_C(0x7FF) << 52 | wide_fraction | (uint64_t)(fraction != 0) << 51);
  if (kind == IRC_NARROW_ZERO_NAN ? bits == sign : kind != IRC_NARROW_FINITE && (bits & ones) == ones)
    return irc_f64_from_bits(UINT64_C(0x7FF8) << 48);
  const int rebias = 1023 - IRC_NARROW_BIAS(format);
  if (exponent || kind == IRC_NARROW_SCALE)
    return irc_f64_from_bits(wide_sign | (uint64_t)((int)exponent + rebias) << 52 | wide_fraction);
  return fraction * irc_f64_from_bits(wide_sign | (uint64_t)(1 + rebias - (int)fraction_bits) << 52);
}

/* `value` >> `by`, rounded as the magnitude of a number of the given sign. */
IRC_INLINE uint64_t irc_narrow_shift(uint64_t value, int by, bool negative, uint32_t rounding) {
  const uint64_t half = UINT64_C(1) << (by < 60 ? by - 1 : 59), kept = value / half / 2, rest = value & (2 * half - 1);
  switch (rounding) {
    case IRC_NARROW_NEAREST_EVEN: return kept + (rest + (kept & 1) > half);
    case IRC_NARROW_NEAREST_AWAY: return kept + (rest >= half);
    case IRC_NARROW_TOWARD_ZERO: return kept;
    default: return kept + (rest && negative == (rounding == IRC_NARROW_DOWN));
  }
}

IRC_INLINE uint32_t irc_narrow_encode(double x, uint32_t format, uint32_t rounding) {
  const uint32_t fraction_bits = IRC_NARROW_FRACTION_BITS(format), kind = IRC_NARROW_KIND(format);
  const uint32_t ones = (UINT32_C(1) << (IRC_NARROW_EXPONENT_BITS(format) + fraction_bits)) - 1;
  const uint32_t infinity = ones >> fraction_bits << fraction_bits;
  const uint64_t bits = irc_f64_bits(x), fraction = bits & ((UINT64_C(1) << 52) - 1);
  const bool negative = bits >> 63, is_scale = kind == IRC_NARROW_SCALE;
  const uint32_t sign = negative && !is_scale ? ones + 1 : 0;
  const int wide_exponent = (int)(bits >> 52 & 0x7FF);
  const uint32_t largest = kind == IRC_NARROW_IEEE ? infinity - 1 : ones - (kind == IRC_NARROW_ONES_NAN || is_scale);
  const uint32_t beyond = kind == IRC_NARROW_IEEE       ? sign | infinity
                          : kind == IRC_NARROW_ZERO_NAN ? ones + 1
                                                        : sign | ones;
  if (wide_exponent == 0x7FF) {
    if (!fraction || kind != IRC_NARROW_IEEE) return beyond;
    return beyond | (uint32_t)((fraction | UINT64_C(1) << 51) >> (52 - fraction_bits));
  }
  /* A carry out of the fraction lands in the exponent, which is what rounding up needs. */
  const int exponent = wide_exponent - 1023 + IRC_NARROW_BIAS(format), lowest = !is_scale;
  const int deficit = exponent < lowest ? lowest - exponent : 0;
  const uint64_t significand = fraction | (uint64_t)(wide_exponent != 0) << 52;
  uint64_t magnitude = irc_narrow_shift(significand, 52 - (int)fraction_bits + deficit, negative, rounding);
  if (deficit) magnitude = is_scale ? 0 : magnitude;
  else magnitude = magnitude + ((uint64_t)exponent << fraction_bits) - (UINT64_C(1) << fraction_bits);
  if (magnitude > largest) {
    const bool inwards = rounding == IRC_NARROW_TOWARD_ZERO || rounding == (negative ? IRC_NARROW_UP : IRC_NARROW_DOWN);
    return inwards ? sign | largest : beyond;
  }
  return !magnitude && kind == IRC_NARROW_ZERO_NAN ? 0 : sign | (uint32_t)magnitude;
}

/* The two common formats have branch-free forms, which vectorise. */
IRC_INLINE float irc_bf16_to_f32(uint16_t bits) { return irc_f32_from_bits((uint32_t)bits << 16); }

IRC_INLINE uint16_t irc_bf16_from_f32(float x) {
  const uint32_t bits = irc_f32_bits(x), rounded = bits + 0x7FFFu + (bits >> 16 & 1);
  return (uint16_t)((x != x ? bits | 0x400000u : rounded) >> 16);
}

/* gcc has the type too, but on x86 it converts one at a time. */
#if IRC_GNU && defined(__clang__) && defined(__FLT16_MAX__) && (defined(__F16C__) || defined(__aarch64__))
__extension__ typedef _Float16 irc_f16_native;

IRC_INLINE float irc_f16_to_f32(uint16_t bits) {
  irc_f16_native x;
  memcpy(&x, &bits, sizeof x);
  return (float)x;
}

IRC_INLINE uint16_t irc_f16_from_f32(float x) {
  const irc_f16_native narrow = (irc_f16_native)x;
  uint16_t bits;
  memcpy(&bits, &narrow, sizeof bits);
  return bits;
}
#else
IRC_INLINE float irc_f16_to_f32(uint16_t bits) {
  const uint32_t magnitude = bits & 0x7FFFu;
  const float subnormal = (float)(int32_t)magnitude * 0x1p-24f;
  const float normal = irc_f32_from_bits((magnitude << 13) + ((uint32_t)(magnitude >= 0x7C00u ? 224 : 112) << 23));
  const uint32_t result = irc_f32_bits(irc_f32_choose(magnitude < 0x400u, subnormal, normal));
  return irc_f32_from_bits((uint32_t)(bits & 0x8000u) << 16 | result);
}

IRC_INLINE uint16_t irc_f16_from_f32(float x) {
  const uint32_t bits = irc_f32_bits(x), magnitude = bits & 0x7FFFFFFFu;
  /* Floats from 0.5 on are 2^-24 apart, as f16's subnormals are, so this addition does their rounding. */
  const uint32_t subnormal = irc_f32_bits(irc_f32_from_bits(magnitude) + 0.5f) - irc_f32_bits(0.5f);
  const uint32_t normal = (magnitude - (UINT32_C(112) << 23) + 0xFFFu + (magnitude >> 13 & 1)) >> 13;
  const uint32_t special = magnitude > 0x7F800000u ? 0x7E00u | (magnitude >> 13 & 0x3FFu) : 0x7C00u;
  const uint32_t tiny = 0u - (uint32_t)(magnitude < UINT32_C(113) << 23);
  const uint32_t larger = magnitude < UINT32_C(143) << 23 ? normal : special;
  return (uint16_t)((bits >> 16 & 0x8000u) | (subnormal & tiny) | (larger & ~tiny));
}
#endif

#endif
