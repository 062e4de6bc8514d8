/* Arithmetic on `index`, at 32 or 64 bits.
 * Provides: irc_index_ */
#ifndef IRC_RT_INDEX_H
#define IRC_RT_INDEX_H

#include "runtime/arithmetic/integer_ops.h"

IRC_DEFINE_INTEGER_OPS(index, irc_index, irc_uindex, irc_index, IRC_INDEX_BITS)
IRC_DEFINE_BIT_COUNTS(index, irc_index, irc_uindex)

#endif
