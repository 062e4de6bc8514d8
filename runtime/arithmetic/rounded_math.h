/* exp, tanh, erf and erfc of f32, for ops whose flags do not ask for libm's own bits. Each is computed in double and
 * rounded once, so it is at least as exact as libm's, and it has no branches or tables, so loops over it vectorise.
 * A target without vectors of doubles calls libm.
 * Provides: irc_rounded_expf irc_rounded_tanhf irc_rounded_erff irc_rounded_erfcf */
#ifndef IRC_RT_ROUNDED_MATH_H
#define IRC_RT_ROUNDED_MATH_H

#include "runtime/arithmetic/fast_math.h"

#if IRC_GNU && (defined(__x86_64__) || defined(__aarch64__))
/* The most units in the last place by which any of them can be wrong. */
#define IRC_ROUNDED_ULPS 0.52

/* The q with exp(x) = *scale * (1 + q), for an x of up to a few hundred.
 * Adding 1.5 * 2^52 rounds to an integer, and leaves it in the low bits. */
IRC_INLINE double irc_rounded_reduce_exp(double x, double *scale) {
  const double shifted = x * 1.4426950408889634 + 6755399441055744.0;
  const double r = x - (shifted - 6755399441055744.0) * 0.6931471805599453, s = r * r;
  const double tail = (0.00833341779039 + r * 0.00139409882818) + s * 0.000198329752622;
  *scale = irc_f64_from_bits((irc_f64_bits(shifted) + 1023u) << 52);
  return r * ((1.00000000004 + r * 0.500000004656) + s * ((0.166666661828 + r * 0.0416663547233) + s * tail));
}

IRC_INLINE float irc_rounded_at_most(float x, float limit) { return irc_f32_choose(x > limit, limit, x); }

IRC_INLINE float irc_rounded_expf(float x) {
  double scale;
  const double q = irc_rounded_reduce_exp(irc_f32_choose(x < -105.0f, -105.0f, irc_rounded_at_most(x, 89.0f)), &scale);
  return (float)(scale + scale * q);
}

IRC_INLINE float irc_rounded_tanhf(float x) {
  double scale;
  const double q = irc_rounded_reduce_exp(2.0f * irc_rounded_at_most(irc_fast_magnitude(x), 10.0f), &scale);
  const double exp_minus_one = scale * q + (scale - 1.0);
  return irc_fast_with_sign_of((float)(exp_minus_one / (exp_minus_one + 2.0)), x);
}

/* erfc(|x|). The polynomial is a fit of erfc(a) * exp(a^2) * (a + 2), up to where erfc rounds to 0. */
IRC_INLINE double irc_rounded_tail(float x) {
  double scale;
  const double a = irc_rounded_at_most(irc_fast_magnitude(x), 10.1f), q = irc_rounded_reduce_exp(-a * a, &scale);
  const double inverse = 1.0 / (a + 2.0), t = a * inverse - 0.5, s = t * t;

  const double low = (1.02158270534 - t * 1.37432137689) + s * (1.11788832463 - t * 0.291536624261);
  const double middle = (-0.344166131412 + t * 0.207282695452) + s * (0.197621791531 - t * 0.106349934808);
  const double high = (-0.16645498032 + t * 0.0130870234854) + s * (0.11977540756 + t * 0.0603700168989);
  return inverse * (low + s * s * (middle + s * s * high)) * (scale + scale * q);
}

IRC_INLINE float irc_rounded_erfcf(float x) {
  const double tail = irc_rounded_tail(x);
  return irc_f32_choose(x < 0.0f, (float)(2.0 - tail), (float)tail);
}

/* Below 1, the difference from erfc would lose bits, so there the polynomial is a fit of erf(a) / a. */
IRC_INLINE float irc_rounded_erff(float x) {
  const double a = irc_rounded_at_most(irc_fast_magnitude(x), 1.0f), s = a * a;
  const double low = (1.12837916706 - s * 0.37612638426) + s * s * (0.11283781839 - s * 0.0268653921203);
  const double high = (0.00522092320333 - s * 0.000848250754995) + s * s * (0.000112546393881 - s * 9.63498738884e-06);
  const float small = (float)(a * (low + s * s * s * s * high)), large = (float)(1.0 - irc_rounded_tail(x));
  return irc_fast_with_sign_of(irc_f32_choose(irc_fast_magnitude(x) < 1.0f, small, large), x);
}
#else
#define irc_rounded_expf expf
#define irc_rounded_tanhf tanhf
#define irc_rounded_erff erff
#define irc_rounded_erfcf erfcf
#endif

#endif
