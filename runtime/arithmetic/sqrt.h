/* Square roots that need not set errno. A C compiler can then use the processor's instruction alone, and vectorise it,
 * without -fno-math-errno. The results are IEEE's either way.
 * Provides: irc_sqrt */
#ifndef IRC_RT_SQRT_H
#define IRC_RT_SQRT_H

#include "runtime/arithmetic/libm.h"

#if IRC_GNU && defined(__clang__) && defined(__has_builtin)
#if __has_builtin(__builtin_elementwise_sqrt)
#define irc_sqrt(x) __builtin_elementwise_sqrt((double)(x))
#define irc_sqrtf(x) __builtin_elementwise_sqrt((float)(x))
#endif
#endif

/* Later releases of clang would take `const` to hold for libm's functions too, whose errno a program may read. */
#if defined(irc_sqrt)
#elif IRC_GNU && defined(IRC_MODULE) && (!defined(__clang__) || __clang_major__ <= 14)
IRC_HOST double __builtin_sqrt(double) __attribute__((const));
IRC_HOST float __builtin_sqrtf(float) __attribute__((const));
#define irc_sqrt __builtin_sqrt
#define irc_sqrtf __builtin_sqrtf
#else
#define irc_sqrt sqrt
#define irc_sqrtf sqrtf
#endif

#endif
