/* The inverse trigonometric and hyperbolic functions of a complex number, by Kahan's formulas. On a branch cut, the
 * sign of the zero picks the side.
 * Provides: irc_inverse_ */
#ifndef IRC_RT_NUMERICS_INVERSE_H
#define IRC_RT_NUMERICS_INVERSE_H

#include "runtime/numerics/scalar.h"

/* Above the first, a square may overflow and 1 is negligible. Below the second, a square may underflow. */
#define IRC_INVERSE_HUGE 0x1p500
#define IRC_INVERSE_TINY 0x1p-500

/* What the sines and cosines share: |Re sqrt(1 - z^2)|, and |Im asin(z)|. Its sums have no negative terms. */
IRC_INLINE irc_scalar irc_inverse_kernel(double re, double im) {
  const double x = fabs(re), y = fabs(im);
  if (x > IRC_INVERSE_HUGE || y > IRC_INVERSE_HUGE) return irc_scalar_make(y, log(hypot(x / 2, y / 2)) + 2 * IRC_LN2);
  if (x < 1 && y < IRC_INVERSE_TINY) {
    const double cosine = sqrt((1 - x) * (1 + x));
    return irc_scalar_make(cosine, y / cosine);
  }

  const irc_scalar below = irc_complex_sqrt(1 - x, y), above = irc_complex_sqrt(1 + x, y);
  const double root = irc_scalar_mul(irc_scalar_conj(below), above).re;
  return irc_scalar_make(root, asinh(irc_scalar_mul(below, above).im));
}

IRC_INLINE irc_scalar irc_inverse_sin(double re, double im) {
  const irc_scalar kernel = irc_inverse_kernel(re, im);
  return irc_scalar_make(atan2(re, kernel.re), copysign(kernel.im, im));
}

IRC_INLINE irc_scalar irc_inverse_cos(double re, double im) {
  const irc_scalar kernel = irc_inverse_kernel(re, im);
  return irc_scalar_make(atan2(kernel.re, re), -copysign(kernel.im, im));
}

IRC_INLINE irc_scalar irc_inverse_cosh(double re, double im) {
  const irc_scalar kernel = irc_inverse_kernel(re, im);
  return irc_scalar_make(kernel.im, copysign(atan2(kernel.re, re), im));
}

IRC_INLINE irc_scalar irc_inverse_tanh(double re, double im) {
  const double x = fabs(re), y = fabs(im);
  irc_scalar w;
  if (x > IRC_INVERSE_HUGE || y > IRC_INVERSE_HUGE) {
    const double half = hypot(x / 2, y / 2);
    w = irc_scalar_make(half == IRC_INFINITY ? 0 : x / 4 / half / half, y == y ? IRC_PI / 2 : y);
  } else if (x == 1 && y < IRC_INVERSE_TINY) {
    w = irc_scalar_make((IRC_LN2 - log(y)) / 2, y == 0 ? 0 : IRC_PI / 4);
  } else {
    w.re = log1p(4 * x / (irc_rounded((1 - x) * (1 - x)) + irc_rounded(y * y))) / 4;
    w.im = atan2(2 * y, irc_rounded((1 - x) * (1 + x)) - irc_rounded(y * y)) / 2;
  }
  return irc_scalar_make(copysign(w.re, re), copysign(w.im, im));
}

/* These are the functions above with the parts exchanged. */

IRC_INLINE irc_scalar irc_inverse_sinh(double re, double im) {
  const irc_scalar w = irc_inverse_sin(im, re);
  return irc_scalar_make(w.im, w.re);
}

IRC_INLINE irc_scalar irc_inverse_tan(double re, double im) {
  const irc_scalar w = irc_inverse_tanh(im, re);
  return irc_scalar_make(w.im, w.re);
}

#endif
