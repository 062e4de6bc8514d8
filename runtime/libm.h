/* What the runtime's headers use of libm. A module that calls libm itself includes <math.h>. */
#ifndef IRC_RT_LIBM_H
#define IRC_RT_LIBM_H

#include "runtime/base.h"

#if !IRC_FREESTANDING || defined(__cplusplus)
#include <math.h>
#else
double(fabs)(double);
double(fma)(double, double, double);
float(fmaf)(float, float, float);
double(frexp)(double, int *);
double(ldexp)(double, int);
#endif

IRC_INLINE bool irc_libm_is_finite(double x) {
  uint64_t bits;
  memcpy(&bits, &x, sizeof bits);
  return (bits >> 52 & 0x7FF) != 0x7FF;
}

#endif
