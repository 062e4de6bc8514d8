/* ldexp and frexp, as functions of their arguments alone.
 * Provides: irc_exponent_ */
#ifndef IRC_RT_EXPONENT_H
#define IRC_RT_EXPONENT_H

#include "runtime/arithmetic/libm.h"

/* The power is signed. One beyond the limit takes any double to zero or infinity. */
IRC_INLINE double irc_exponent_add(double x, uint64_t power) {
  const uint64_t limit = 4096, is_negative = power >> 63, magnitude = is_negative ? 0 - power : power;
  const int clamped = (int)(magnitude < limit ? magnitude : limit);
  return ldexp(x, is_negative ? -clamped : clamped);
}

IRC_INLINE double irc_exponent_remove(double x) {
  int exponent;
  return frexp(x, &exponent);
}

IRC_INLINE uint64_t irc_exponent_of(double x) {
  int exponent = 0;
  if (irc_libm_is_finite(x)) (void)frexp(x, &exponent);
  return (uint64_t)exponent;
}

#endif
