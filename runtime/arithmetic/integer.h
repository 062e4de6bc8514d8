/* Arithmetic on integers of up to 64 bits.
 * Provides: irc_i8_ irc_i16_ irc_i32_ irc_i64_ */
#ifndef IRC_RT_INTEGER_H
#define IRC_RT_INTEGER_H

#include "runtime/arithmetic/integer_ops.h"

IRC_DEFINE_INTEGER_OPS(i8, uint8_t, uint8_t, int8_t, 8)
IRC_DEFINE_INTEGER_OPS(i16, uint16_t, uint16_t, int16_t, 16)
IRC_DEFINE_INTEGER_OPS(i32, uint32_t, uint32_t, int32_t, 32)
IRC_DEFINE_INTEGER_OPS(i64, uint64_t, uint64_t, int64_t, 64)
IRC_DEFINE_BIT_COUNTS(i8, uint8_t, uint8_t)
IRC_DEFINE_BIT_COUNTS(i16, uint16_t, uint16_t)
IRC_DEFINE_BIT_COUNTS(i32, uint32_t, uint32_t)
IRC_DEFINE_BIT_COUNTS(i64, uint64_t, uint64_t)

#endif
