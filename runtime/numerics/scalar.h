/* Arithmetic on complex doubles. */
#ifndef IRC_RT_NUMERICS_SCALAR_H
#define IRC_RT_NUMERICS_SCALAR_H

#include "runtime/arithmetic/complex_math.h"
#include "runtime/numerics/constants.h"

typedef irc_complex_f64 irc_scalar;

IRC_INLINE irc_scalar irc_scalar_make(double re, double im) {
  irc_scalar z;
  z.re = re;
  z.im = im;
  return z;
}

IRC_INLINE irc_scalar irc_scalar_conj(irc_scalar z) { return irc_scalar_make(z.re, -z.im); }
IRC_INLINE irc_scalar irc_scalar_neg(irc_scalar z) { return irc_scalar_make(-z.re, -z.im); }
IRC_INLINE irc_scalar irc_scalar_add(irc_scalar x, irc_scalar y) { return irc_scalar_make(x.re + y.re, x.im + y.im); }
IRC_INLINE irc_scalar irc_scalar_sub(irc_scalar x, irc_scalar y) { return irc_scalar_make(x.re - y.re, x.im - y.im); }

IRC_INLINE irc_scalar irc_scalar_mul(irc_scalar x, irc_scalar y) {
  return irc_scalar_make(irc_rounded(x.re * y.re) - irc_rounded(x.im * y.im),
                         irc_rounded(x.re * y.im) + irc_rounded(x.im * y.re));
}

/* Smith's method, which does not square the divisor. */
IRC_INLINE irc_scalar irc_scalar_div(irc_scalar x, irc_scalar y) {
  if (y.im == 0) return irc_scalar_make(x.re / y.re, x.im / y.re);

  const bool is_flat = fabs(y.re) >= fabs(y.im);
  const irc_scalar turn = is_flat ? irc_scalar_make(1, -y.im / y.re) : irc_scalar_make(y.re / y.im, -1);
  const irc_scalar top = irc_scalar_mul(x, turn), bottom = irc_scalar_mul(y, turn);
  return irc_scalar_make(top.re / bottom.re, top.im / bottom.re);
}

#endif
