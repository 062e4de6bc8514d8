#include "runtime/arithmetic/complex_math.h"

#include <math.h>

/* Only this part of irc_rt.c switches, so that a program with no floats runs on any x86. */
#if IRC_SWITCHES_TO_SSE2
#pragma GCC push_options
#pragma GCC target("sse2,fpmath=sse")
#endif

/* For a product that is added to something. */
static double irc_complex_times(double a, double b) { return irc_rounded(a * b); }
static float irc_complex_times_f32(float a, float b) { return (float)irc_rounded(a * b); }

/* Under pcc, the GNU C library's isinf does not link. */
static bool irc_complex_is_infinite(double x) { return fabs(x) == HUGE_VAL; }

/* Either part may be a product, which the caller goes on to add to. */
static irc_complex_f64 irc_complex_make(double re, double im) {
  irc_complex_f64 z;
  z.re = irc_rounded(re);
  z.im = irc_rounded(im);
  return z;
}

/* An exact zero stays one, where the plain product with an infinity would be NaN. */
static double irc_complex_scale(double factor, double x) { return x == 0 ? x : factor * x; }

IRC_API double irc_complex_abs(double re, double im) { return hypot(re, im); }
IRC_API double irc_complex_angle(double re, double im) { return atan2(im, re); }

IRC_API irc_complex_f64 irc_complex_sign(double re, double im) {
  const double length = hypot(re, im);
  return length == 0 ? irc_complex_make(re, im) : irc_complex_make(re / length, im / length);
}

IRC_API irc_complex_f64 irc_complex_sqrt(double re, double im) {
  if (irc_complex_is_infinite(im)) return irc_complex_make(HUGE_VAL, im);
  if (re == 0 && im == 0) return irc_complex_make(0, im);
  /* Scaling by an even power of two keeps the sum in range. */
  const double root_scale = fmax(fabs(re), fabs(im)) > 1 ? 2 : 0x1p-30, scale = root_scale * root_scale;
  const double larger = root_scale * sqrt((fabs(re / scale) + hypot(re / scale, im / scale)) / 2);
  const double smaller = fabs(im) / (2 * larger);
  return re >= 0 ? irc_complex_make(larger, copysign(smaller, im)) : irc_complex_make(smaller, copysign(larger, im));
}

IRC_API irc_complex_f64 irc_complex_rsqrt(double re, double im) {
  const double length = hypot(re, im);
  if (length == 0) return irc_complex_make(HUGE_VAL, NAN);
  if (irc_complex_is_infinite(length)) return irc_complex_make(copysign(0, re), -copysign(0, im));
  const irc_complex_f64 root = irc_complex_sqrt(re, im);
  return irc_complex_make(root.re / length, -root.im / length);
}

IRC_API irc_complex_f64 irc_complex_exp(double re, double im) {
  const double length = exp(re);
  if (!irc_complex_is_infinite(length)) return irc_complex_make(length * cos(im), im == 0 ? im : length * sin(im));
  /* The product may be finite although its factor is not. */
  const double root = exp(re / 2);
  return irc_complex_make(root * cos(im) * root, irc_complex_scale(root, irc_complex_scale(root, sin(im))));
}

IRC_API irc_complex_f64 irc_complex_expm1(double re, double im) {
  /* The 1 is then far below the last digit, and only irc_complex_exp() is careful with overflow. */
  if (re > 700) return irc_complex_exp(re, im);

  const double half_sine = sin(im / 2);
  const double real_part = irc_complex_times(expm1(re), cos(im)) - irc_complex_times(2 * half_sine, half_sine);
  return irc_complex_make(real_part, irc_complex_scale(exp(re), sin(im)));
}

/* Adds `term` to *sum, and what that rounds away to *error. */
static void irc_complex_add_exactly(double *sum, double *error, double term) {
  const double total = *sum + term, share = total - *sum;
  *error += (*sum - (total - share)) + (term - share);
  *sum = total;
}

/* start + x^2 + y^2, which keeps its digits where the terms all but cancel. */
static double irc_complex_add_squares(double start, double x, double y) {
  const double xx = irc_complex_times(x, x), yy = irc_complex_times(y, y);
  double sum = start, error = 0;
  irc_complex_add_exactly(&sum, &error, xx);
  irc_complex_add_exactly(&sum, &error, yy);
  irc_complex_add_exactly(&sum, &error, fma(x, x, -xx));
  irc_complex_add_exactly(&sum, &error, fma(y, y, -yy));
  return sum + error;
}

/* Where the logarithm of the length is so small that the length's own rounding would show. */
static bool irc_complex_is_near_unit_circle(double re, double im) { return fabs(hypot(re, im) - 1) < 0.5; }

static double irc_complex_log_length(double re, double im) {
  if (irc_complex_is_near_unit_circle(re, im)) return log1p(irc_complex_add_squares(-1, re, im)) / 2;

  /* The length itself may overflow, or be subnormal. */
  const double larger = fmax(fabs(re), fabs(im)), scale = larger > 0x1p1000 ? 0x1p-4 : larger < 0x1p-1000 ? 0x1p54 : 1;
  return log(hypot(re * scale, im * scale)) - log(scale);
}

IRC_API irc_complex_f64 irc_complex_log(double re, double im) {
  return irc_complex_make(irc_complex_log_length(re, im), atan2(im, re));
}

IRC_API irc_complex_f64 irc_complex_log1p(double re, double im) {
  if (!irc_complex_is_near_unit_circle(1 + re, im)) return irc_complex_log(1 + re, im);
  return irc_complex_make(log1p(irc_complex_add_squares(2 * re, re, im)) / 2, atan2(im, 1 + re));
}

/* factor * cosh(x), or factor * sinh(x). The product may be finite although the function is not. */
static double irc_complex_times_hyperbolic(double factor, double x, bool is_sinh) {
  if (!irc_complex_is_infinite(cosh(x))) return factor * (is_sinh ? sinh(x) : cosh(x));
  const double root = exp(fabs(x) / 2);
  return irc_complex_scale(root / 2, irc_complex_scale(root, is_sinh && x < 0 ? -factor : factor));
}

IRC_API irc_complex_f64 irc_complex_sin(double re, double im) {
  return irc_complex_make(irc_complex_times_hyperbolic(sin(re), im, false),
                          irc_complex_times_hyperbolic(cos(re), im, true));
}

IRC_API irc_complex_f64 irc_complex_cos(double re, double im) {
  return irc_complex_make(irc_complex_times_hyperbolic(cos(re), im, false),
                          irc_complex_times_hyperbolic(-sin(re), im, true));
}

IRC_API irc_complex_f64 irc_complex_tanh(double re, double im) {
  /* Past here the real part rounds to 1, and the formula below would overflow. */
  if (fabs(re) > 40)
    return irc_complex_make(copysign(1, re), isfinite(im) ? 4 * sin(im) * cos(im) * exp(-2 * fabs(re)) : 0);
  if (im == 0) return irc_complex_make(tanh(re), im);
  const double denominator = sinh(re) * sinh(re) + cos(im) * cos(im);
  return irc_complex_make(sinh(re) * cosh(re) / denominator, sin(im) * cos(im) / denominator);
}

IRC_API irc_complex_f64 irc_complex_tan(double re, double im) {
  const irc_complex_f64 turned = irc_complex_tanh(-im, re);
  return irc_complex_make(turned.im, -turned.re);
}

static double irc_complex_direction(double x) { return copysign(irc_complex_is_infinite(x) ? 1 : 0, x); }

/* Smith's method, which avoids overflow, with the limits at zero and infinity that C gives them. */
IRC_API irc_complex_f64 irc_complex_div(double a, double b, double c, double d) {
  irc_complex_f64 z;
  if (fabs(c) < fabs(d)) {
    const double ratio = c / d, denominator = d + irc_complex_times(ratio, c);
    const double re = irc_complex_times(a, ratio) + b, im = irc_complex_times(b, ratio) - a;
    z = irc_complex_make(re / denominator, im / denominator);
  } else {
    const double ratio = d / c, denominator = c + irc_complex_times(ratio, d);
    const double re = a + irc_complex_times(b, ratio), im = b - irc_complex_times(a, ratio);
    z = irc_complex_make(re / denominator, im / denominator);
  }
  if (!isnan(z.re) || !isnan(z.im)) return z;
  if (c == 0 && d == 0) return irc_complex_make(copysign(HUGE_VAL, c) * a, copysign(HUGE_VAL, c) * b);
  double limit;
  if ((irc_complex_is_infinite(a) || irc_complex_is_infinite(b)) && isfinite(c) && isfinite(d)) {
    limit = HUGE_VAL;
    a = irc_complex_direction(a);
    b = irc_complex_direction(b);
  } else if ((irc_complex_is_infinite(c) || irc_complex_is_infinite(d)) && isfinite(a) && isfinite(b)) {
    limit = 0;
    c = irc_complex_direction(c);
    d = irc_complex_direction(d);
  } else {
    return z;
  }
  return irc_complex_make(limit * (a * c + b * d), limit * (b * c - a * d));
}

IRC_API irc_complex_f64 irc_complex_pow(double a, double b, double c, double d) {
  if ((c == 0 && d == 0) || (a == 1 && b == 0)) return irc_complex_make(1, 0);
  /* Zero has no direction, so neither has its reciprocal. */
  if (a == 0 && b == 0 && c < 0) return irc_complex_make(NAN, NAN);
  const double length = hypot(a, b), angle = atan2(b, a);
  if (d == 0 && b == 0 && a >= 0) return irc_complex_make(pow(fabs(a), c), 0);
  const double new_length = pow(length, c) * exp(-d * angle), new_angle = c * angle + d * log(length);
  return irc_complex_make(new_length * cos(new_angle), new_length * sin(new_angle));
}

static irc_complex_f64 irc_complex_mul(irc_complex_f64 x, irc_complex_f64 y) {
  return irc_complex_make(irc_complex_times(x.re, y.re) - irc_complex_times(x.im, y.im),
                          irc_complex_times(x.re, y.im) + irc_complex_times(x.im, y.re));
}

/* By squaring, so that small powers of whole numbers are exact. */
IRC_API irc_complex_f64 irc_complex_powi(double re, double im, double exponent) {
  if (fabs(exponent) > 0x1p30) return irc_complex_pow(re, im, exponent, 0);
  irc_complex_f64 base = irc_complex_make(re, im), result = irc_complex_make(1, 0);
  for (uint32_t rest = (uint32_t)fabs(exponent); rest; rest >>= 1) {
    if (rest & 1) result = irc_complex_mul(result, base);
    base = irc_complex_mul(base, base);
  }
  return exponent < 0 ? irc_complex_div(1, 0, result.re, result.im) : result;
}

/* atan2(y, x) = -i log((x + iy) / sqrt(x^2 + y^2)) */
IRC_API irc_complex_f64 irc_complex_atan2(double a, double b, double c, double d) {
  const double x_squared_re = irc_complex_times(c, c) - irc_complex_times(d, d);
  const double sum_re = x_squared_re + irc_complex_times(a, a) - irc_complex_times(b, b);
  const double half_sum_im = irc_complex_times(c, d) + irc_complex_times(a, b);

  const irc_complex_f64 root = irc_complex_sqrt(sum_re, 2 * half_sum_im);
  const irc_complex_f64 unit = irc_complex_div(c - b, d + a, root.re, root.im);
  const irc_complex_f64 logarithm = irc_complex_log(unit.re, unit.im);
  return irc_complex_make(logarithm.im, -logarithm.re);
}

/* The same formula in f32, where MLIR rounds each of its steps. Scaling all by a power of two changes no digit, and
 * keeps the squares in range. */
IRC_API irc_complex_f64 irc_complex_atan2_f32(double y_re, double y_im, double x_re, double x_im) {
  const double largest = fmax(fmax(fabs(y_re), fabs(y_im)), fmax(fabs(x_re), fabs(x_im)));
  const double scale = isnormal(largest) ? ldexp(1, -ilogb(largest)) : 1;
  const float a = (float)(y_re * scale), b = (float)(y_im * scale), c = (float)(x_re * scale),
              d = (float)(x_im * scale);

  /* Each step is assigned or cast, which rounds it where floats are computed as doubles. */
  const float x_squared_re = irc_complex_times_f32(c, c) - irc_complex_times_f32(d, d);
  const float y_squared_re = irc_complex_times_f32(a, a) - irc_complex_times_f32(b, b);
  const float half_sum_im = irc_complex_times_f32(c, d) + irc_complex_times_f32(a, b);
  const irc_complex_f64 root = irc_complex_sqrt((float)(x_squared_re + y_squared_re), 2 * half_sum_im);
  const irc_complex_f64 unit = irc_complex_div((float)(c - b), (float)(d + a), (float)root.re, (float)root.im);

  const float re = (float)unit.re, im = (float)unit.im;
  const float norm = irc_complex_times_f32(re, re) + irc_complex_times_f32(im, im);
  return irc_complex_make(atan2f(im, re), -logf(sqrtf(norm)));
}

#if IRC_SWITCHES_TO_SSE2
#pragma GCC pop_options
#endif
