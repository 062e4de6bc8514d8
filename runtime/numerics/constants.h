/* Numbers that the routines of this folder share. */
#ifndef IRC_RT_NUMERICS_CONSTANTS_H
#define IRC_RT_NUMERICS_CONSTANTS_H

#include "runtime/arithmetic/floats.h"

#define IRC_PI 3.14159265358979323846
#define IRC_LN2 0.69314718055994530942
#define IRC_EPSILON 0x1p-52

/* <math.h> may not have been included. */
#define IRC_INFINITY irc_f64_from_bits((uint64_t)0x7FF << 52)
#define IRC_NAN irc_f64_from_bits((uint64_t)0xFFF << 51)

#endif
