/* What --fp=fast computes exp, log, tanh, erf and erfc of f32 with. They have no branches or tables, so loops over them
 * vectorise. Infinities, NaNs, zeros and subnormals are handled as libm does, but errno is not set.
 * Provides: irc_fast_expf irc_fast_logf irc_fast_tanhf irc_fast_erff irc_fast_erfcf */
#ifndef IRC_RT_FAST_MATH_H
#define IRC_RT_FAST_MATH_H

#include "runtime/arithmetic/floats.h"

/* The most units in the last place by which each can be wrong. */
enum {
  IRC_FAST_EXP_ULPS = 2,
  IRC_FAST_LOG_ULPS = 2,
  IRC_FAST_TANH_ULPS = 3,
  IRC_FAST_ERF_ULPS = 2,
  IRC_FAST_ERFC_ULPS = 5
};

IRC_INLINE float irc_fast_magnitude(float x) { return irc_f32_from_bits(irc_f32_bits(x) & 0x7FFFFFFFu); }

IRC_INLINE float irc_fast_with_sign_of(float magnitude, float x) {
  return irc_f32_from_bits(irc_f32_bits(magnitude) | (irc_f32_bits(x) & 0x80000000u));
}

/* 2 to the power `n`, a wrapped integer in the range of normal floats. */
IRC_INLINE float irc_fast_power_of_two(uint32_t n) { return irc_f32_from_bits((n + 127u) << 23); }

/* The q with exp(x + small) = 2^n * (1 + q), where `small` has the bits that x has no room for.
 * Adding 1.5 * 2^23 rounds to an integer, and leaves it in the low bits. */
IRC_INLINE float irc_fast_reduce_exp_of_sum(float x, float small, uint32_t *n) {
  const float shifted = (x + small) * 1.44269504f + 12582912.0f;
  *n = irc_f32_bits(shifted) - 0x4B400000u;
  /* Not `shifted - 12582912.0f`, which -ffast-math and excess precision would leave unrounded. */
  const float whole = (float)(int32_t)*n;
  const float high = x - whole * 0.693359375f;
  const float r = high + (whole * 2.12194440e-4f + small);
  return r + r * r * (0.5f + r * (0.166665452f + r * (0.0416662935f + r * (0.00836637667f + r * 0.00139457632f))));
}

/* Compilers drop the addition of -0, which changes no number. */
IRC_INLINE float irc_fast_reduce_exp(float x, uint32_t *n) { return irc_fast_reduce_exp_of_sum(x, -0.0f, n); }

/* x * 2^n in two steps, so that the last one overflows or becomes subnormal as the exact result would. */
IRC_INLINE float irc_fast_scale(float x, uint32_t n) {
  const uint32_t half = ((n + 256u) >> 1) - 128u;
  return x * irc_fast_power_of_two(half) * irc_fast_power_of_two(n - half);
}

IRC_INLINE float irc_fast_expf(float x) {
  uint32_t n;
  const float q = irc_fast_reduce_exp(irc_f32_choose(x < -104.0f, -104.0f, irc_f32_choose(x > 89.0f, 89.0f, x)), &n);
  return irc_fast_scale(1.0f + q, n);
}

IRC_INLINE float irc_fast_tanhf(float x) {
  uint32_t n;
  const float magnitude = irc_fast_magnitude(x);
  const float q = irc_fast_reduce_exp(2.0f * irc_f32_choose(magnitude > 10.0f, 10.0f, magnitude), &n);
  const float scale = irc_fast_power_of_two(n), exp_minus_one = scale * q + (scale - 1.0f);
  return irc_fast_with_sign_of(exp_minus_one / (exp_minus_one + 2.0f), x);
}

/* x = 2^e * m with m within a factor of sqrt(2) of 1, and log(m) = 2 * atanh((m - 1) / (m + 1)). */
IRC_INLINE float irc_fast_logf(float x) {
  const bool is_subnormal = x < 1.17549435e-38f;
  const uint32_t bits = irc_f32_bits(x * irc_f32_choose(is_subnormal, 8388608.0f, 1.0f)) + (0x3F800000u - 0x3F3504F3u);
  const float e = (float)(int32_t)(bits >> 23) - irc_f32_choose(is_subnormal, 150.0f, 127.0f);
  const float f = irc_f32_from_bits((bits & 0x007FFFFFu) + 0x3F3504F3u) - 1.0f, s = f / (2.0f + f), z = s * s;
  const float series = z * (2.0f / 3 + z * (2.0f / 5 + z * (2.0f / 7 + z * (2.0f / 9))));
  const float result = e * 0.693359375f + (f - (s * (f - series) + e * 2.12194440e-4f));
  const float unusual = irc_f32_choose(x == 0.0f, irc_f32_from_bits(0xFF800000u),
                                       irc_f32_choose(x < 0.0f, irc_f32_from_bits(0x7FC00000u), x));
  return irc_f32_choose(irc_f32_bits(x) - 1u < 0x7F7FFFFFu, result, unusual);
}

/* The polynomials are fits of erf(x) / x - 1 below 1, and of log(erfc(x)) from there to where erf rounds to 1. */
IRC_INLINE float irc_fast_erff(float x) {
  uint32_t n;
  const float magnitude = irc_fast_magnitude(x), clamped = irc_f32_choose(magnitude > 4.0f, 4.0f, magnitude);
  const float s = clamped * clamped, t = clamped - 1.0f;
  const float small_tail = -0.0268544388f + s * (0.00518952421f + s * (-0.000802074206f + s * 7.88878808e-05f));
  const float small = clamped + clamped * (0.128379166f + s * (-0.376126271f + s * (0.112836f + s * small_tail)));
  const float large_tail = -0.0415008743f + t * (0.00989122457f + t * (-0.00182641799f + t * 0.000185642359f));
  const float q = irc_fast_reduce_exp(-1.84960552f + t * (-2.63896682f + t * (-0.843118293f + t * large_tail)), &n);
  return irc_fast_with_sign_of(irc_f32_choose(clamped < 1.0f, small, 1.0f - (1.0f + q) * irc_fast_power_of_two(n)), x);
}

/* The polynomial is a fit of erfc(a) * exp(a^2) * (a + 2), up to where erfc rounds to 0. The square of the upper half
 * of a's bits is exact. */
IRC_INLINE float irc_fast_erfcf(float x) {
  uint32_t n;
  const float magnitude = irc_fast_magnitude(x), a = irc_f32_choose(magnitude > 10.1f, 10.1f, magnitude);
  const float upper = irc_f32_from_bits(irc_f32_bits(a) & 0xFFFFF000u);
  const float q = irc_fast_reduce_exp_of_sum(-upper * upper, (upper - a) * (upper + a), &n);

  const float inverse = 1.0f / (a + 2.0f), t = a * inverse - 0.5f;
  const float tail = 0.205871854f + t * (0.195111776f + t * (-0.0923661276f + t * (-0.1369038f + t * -0.0264611825f)));
  const float scaled =
      inverse *
      (1.02158271f + t * (-1.37432188f + t * (1.11788682f + t * (-0.291484908f + t * (-0.344074252f + t * tail)))));
  const float result = irc_fast_scale(scaled + scaled * q, n);
  return irc_f32_choose(x < 0.0f, 2.0f - result, result);
}

#endif
