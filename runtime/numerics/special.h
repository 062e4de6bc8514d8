/* The special functions of CHLO that libm lacks, or that write a global there.
 * Provides: irc_special_ */
#ifndef IRC_RT_NUMERICS_SPECIAL_H
#define IRC_RT_NUMERICS_SPECIAL_H

#include "runtime/numerics/constants.h"

/* From IRC_SPECIAL_LARGE on, an asymptotic series with this many Bernoulli numbers is exact to a double. */
enum { IRC_SPECIAL_TERMS = 10 };
#define IRC_SPECIAL_LARGE 10.0

/* B(2k), for k from 1. */
IRC_INLINE double irc_special_bernoulli(int k) {
  static const double numbers[IRC_SPECIAL_TERMS] = {1. / 6,       -1. / 30, 1. / 42,      -1. / 30,     5. / 66,
                                                    -691. / 2730, 7. / 6,   -3617. / 510, 43867. / 798, -174611. / 330};
  return numbers[k - 1];
}

IRC_INLINE bool irc_special_is_pole(double x) { return x <= 0 && x == floor(x); }

/* log(gamma(2 + t)) for |t| <= 1/2, by its Taylor series, which keeps the digits near the zeros at 1 and 2. */
IRC_INLINE double irc_special_lgamma_near_two(double t) {
  /* (zeta(k) - 1) / k, for k from 2. */
  static const double coefficients[] = {
      0.3224670334241132,     0.0673523010531981,     0.020580808427784546,   0.007385551028673986,
      0.0028905103307415234,  0.001192753911703261,   0.0005096695247430425,  0.00022315475845357939,
      9.945751278180853e-05,  4.492623673813314e-05,  2.050721277567069e-05,  9.439488275268397e-06,
      4.374866789907488e-06,  2.039215753801366e-06,  9.55141213040742e-07,   4.492469198764566e-07,
      2.1207184805554665e-07, 1.0043224823968099e-07, 4.7698101693639804e-08, 2.2711094608943164e-08,
      1.0838659214896955e-08, 5.183475041970047e-09,  2.4836745438024785e-09, 1.1921401405860912e-09,
      5.731367241678862e-10,  2.7595228851242334e-10, 1.330476437424449e-10};
  const double one_minus_euler = 0.42278433509846713939;

  double sum = 0;
  for (size_t k = sizeof coefficients / sizeof *coefficients; k--;) sum = coefficients[k] - t * sum;
  return t * (one_minus_euler + t * sum);
}

IRC_INLINE double irc_special_lgamma_by_stirling(double x) {
  const double log_root_two_pi = 0.91893853320467274178;
  double sum = 0;
  for (int k = IRC_SPECIAL_TERMS; k; k--) sum = irc_special_bernoulli(k) / (2 * k * (2 * k - 1)) + sum / x / x;
  return (x - 0.5) * (log(x) - 1) + (log_root_two_pi - 0.5 + sum / x);
}

/* For x above -1/2. */
IRC_INLINE double irc_special_lgamma_directly(double x) {
  if (x < 0.5) return irc_special_lgamma_near_two(x) - log1p(x) - log(fabs(x));
  if (x < 1.5) return irc_special_lgamma_near_two(x - 1) - log(x);
  if (!(x < IRC_SPECIAL_LARGE)) return irc_special_lgamma_by_stirling(x);

  double product = 1;
  while (x > 2.5) product *= --x;
  return irc_special_lgamma_near_two(x - 2) + log(product);
}

/* log(|gamma(x)|). */
IRC_INLINE double irc_special_lgamma(double x) {
  if (irc_special_is_pole(x)) return IRC_INFINITY;
  if (!(x <= -0.5)) return irc_special_lgamma_directly(x);

  const double sine = sin(IRC_PI * (x - round(x)));
  return log(IRC_PI / fabs(x * sine)) - irc_special_lgamma_directly(-x);
}

IRC_INLINE double irc_special_digamma(double x) {
  if (irc_special_is_pole(x)) return IRC_NAN;

  double shift = 0;
  if (x < 0) {
    shift = IRC_PI / tan(IRC_PI * (x - round(x)));
    x = 1 - x;
  }
  while (x < IRC_SPECIAL_LARGE) shift += 1 / x++;

  double sum = 0;
  for (int k = IRC_SPECIAL_TERMS; k; k--) sum = (irc_special_bernoulli(k) / (2 * k) + sum) / x / x;
  return log(x) - 0.5 / x - sum - shift;
}

/* For s > 1 and q > 0. The first terms are summed, and the Euler-Maclaurin formula gives the rest. Where s is too
 * large for that formula, the terms fall so fast that a few dozen are enough. */
IRC_INLINE double irc_special_zeta_of_positive(double s, double q) {
  double sum = 0;
  while (q < s + IRC_SPECIAL_LARGE) {
    const double term = pow(q++, -s);
    sum += term;
    if (!(term > sum * IRC_EPSILON / 4)) return sum;
  }

  double correction = 0.5, factor = s / (2 * q);
  for (int k = 1; k <= IRC_SPECIAL_TERMS; k++) {
    correction += irc_special_bernoulli(k) * factor;
    factor *= (s + 2 * k - 1) / q * ((s + 2 * k) / q) / ((2 * k + 1) * (2 * k + 2));
  }
  return sum + (pow(q, 1 - s) / (s - 1) + pow(q, -s) * correction);
}

/* Hurwitz's: the sum of (q + n)^-s over n from 0. */
IRC_INLINE double irc_special_zeta(double s, double q) {
  if (s == 1) return IRC_INFINITY;
  if (!(s > 1) || q != q) return IRC_NAN;
  if (q > 0) return q == IRC_INFINITY ? 0 : irc_special_zeta_of_positive(s, q);
  if (s != floor(s)) return IRC_NAN;

  const bool is_even = fmod(s, 2) == 0;
  if (irc_special_is_pole(q)) return is_even ? IRC_INFINITY : IRC_NAN;

  /* The terms with a negative base are the difference of two more such sums. */
  const double negatives = irc_special_zeta_of_positive(s, ceil(q) - q) - irc_special_zeta_of_positive(s, 1 - q);
  return irc_special_zeta_of_positive(s, q - floor(q)) + (is_even ? negatives : -negatives);
}

/* The nth derivative of digamma. */
IRC_INLINE double irc_special_polygamma(double n, double x) {
  if (n == 0) return irc_special_digamma(x);
  if (n < 0 || n != floor(n)) return IRC_NAN;

  const double magnitude = tgamma(n + 1) * irc_special_zeta(n + 1, x);
  return fmod(n, 2) == 0 ? -magnitude : magnitude;
}

/* Winitzki's approximation, which has three digits, and then Halley's iteration, which triples them at each step. */
IRC_INLINE double irc_special_erf_inv(double y) {
  enum { MOST_STEPS = 4 };
  const double size = fabs(y), winitzki = 0.147, half_root_pi = 0.88622692545275801365;
  if (!(size < 1)) return size == 1 ? y * IRC_INFINITY : IRC_NAN;
  if (size < 0x1p-27) return y * half_root_pi;

  const double depth = -log1p(-size * size), middle = 2 / (IRC_PI * winitzki) - depth / 2;
  double x = sqrt(depth / winitzki / (sqrt(middle * middle + depth / winitzki) + middle));

  for (int i = 0; i < MOST_STEPS; i++) {
    const double excess = size < 0.5 ? erf(x) - size : (1 - size) - erfc(x);
    const double step = excess * half_root_pi * exp(x * x);
    x -= step / (1 + x * step);
    if (fabs(step) < x * 0x1p-22) break;
  }
  return copysign(x, y);
}

/* exp(-|x|) * I1(x). */
IRC_INLINE double irc_special_bessel_i1e(double x) {
  /* From here on, the terms of the asymptotic series become negligible before they start to grow. */
  const double size = fabs(x), large = 20;
  double sum = 1, term = 1;

  if (size < large) {
    for (int k = 1; term > sum * IRC_EPSILON / 4; k++) {
      term *= x * x / (4 * k * (k + 1));
      sum += term;
    }
    return x / 2 * sum * exp(-size);
  }

  for (int k = 1; fabs(term) > IRC_EPSILON / 4; k++) {
    term *= ((2 * k - 1) * (2 * k - 1) - 4) / (8 * k * size);
    sum += term;
  }
  return copysign(sum / sqrt(2 * IRC_PI) / sqrt(size), x);
}

#endif
