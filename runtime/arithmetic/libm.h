/* What the runtime's headers and the ops of math use of libm. */
#ifndef IRC_RT_LIBM_H
#define IRC_RT_LIBM_H

#include "runtime/base.h"

/* Microsoft's library and avr-libc have some of these only in the header. */
#if !IRC_DECLARES_LIBC || (!IRC_FREESTANDING && ((defined(_WIN32) && !defined(__MINGW32__)) || defined(__AVR__)))
#include <math.h>
#else
#define IRC_LIBM_UNARY(name) \
  IRC_HOST double(name)(double); \
  IRC_HOST float(name##f)(float)
#define IRC_LIBM_BINARY(name) \
  IRC_HOST double(name)(double, double); \
  IRC_HOST float(name##f)(float, float)

IRC_LIBM_UNARY(acos);
IRC_LIBM_UNARY(acosh);
IRC_LIBM_UNARY(asin);
IRC_LIBM_UNARY(asinh);
IRC_LIBM_UNARY(atan);
IRC_LIBM_UNARY(atanh);
IRC_LIBM_UNARY(cbrt);
IRC_LIBM_UNARY(ceil);
IRC_LIBM_UNARY(cos);
IRC_LIBM_UNARY(cosh);
IRC_LIBM_UNARY(erf);
IRC_LIBM_UNARY(erfc);
IRC_LIBM_UNARY(exp);
IRC_LIBM_UNARY(exp2);
IRC_LIBM_UNARY(expm1);
IRC_LIBM_UNARY(fabs);
IRC_LIBM_UNARY(floor);
IRC_LIBM_UNARY(lgamma);
IRC_LIBM_UNARY(log);
IRC_LIBM_UNARY(log10);
IRC_LIBM_UNARY(log1p);
IRC_LIBM_UNARY(log2);
IRC_LIBM_UNARY(logb);
IRC_LIBM_UNARY(nearbyint);
IRC_LIBM_UNARY(rint);
IRC_LIBM_UNARY(round);
IRC_LIBM_UNARY(sin);
IRC_LIBM_UNARY(sinh);
IRC_LIBM_UNARY(sqrt);
IRC_LIBM_UNARY(tan);
IRC_LIBM_UNARY(tanh);
IRC_LIBM_UNARY(tgamma);
IRC_LIBM_UNARY(trunc);
IRC_LIBM_BINARY(atan2);
IRC_LIBM_BINARY(copysign);
IRC_LIBM_BINARY(fdim);
IRC_LIBM_BINARY(fmax);
IRC_LIBM_BINARY(fmin);
IRC_LIBM_BINARY(fmod);
IRC_LIBM_BINARY(hypot);
IRC_LIBM_BINARY(nextafter);
IRC_LIBM_BINARY(pow);
IRC_LIBM_BINARY(remainder);
IRC_HOST double(fma)(double, double, double);
IRC_HOST float(fmaf)(float, float, float);
IRC_HOST double(frexp)(double, int *);
IRC_HOST double(ldexp)(double, int);
#endif

IRC_INLINE bool irc_libm_is_finite(double x) {
  uint64_t bits;
  memcpy(&bits, &x, sizeof bits);
  return (bits >> 52 & 0x7FF) != 0x7FF;
}

#endif
