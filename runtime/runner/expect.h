/* How a check of StableHLO's tests reports the element that failed it, and stops the program.
 * Provides: irc_expect_ */
#ifndef IRC_RT_EXPECT_H
#define IRC_RT_EXPECT_H

#include "runtime/fail.h"

/* `message` names the check and its place. A freestanding target reports no more than that. */
IRC_API void irc_expect_signed_failed(const void *message, irc_index position, uint64_t lhs, uint64_t rhs);
IRC_API void irc_expect_unsigned_failed(const void *message, irc_index position, uint64_t lhs, uint64_t rhs);
IRC_API void irc_expect_float_failed(const void *message, irc_index position, double lhs, double rhs);
IRC_API void irc_expect_complex_failed(const void *message, irc_index position, double lhs_real, double lhs_imaginary,
                                       double rhs_real, double rhs_imaginary);

#endif
