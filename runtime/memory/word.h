/* The unit that collected objects, and static data that holds addresses, are made of.
 * Provides: irc_word */
#ifndef IRC_RT_WORD_H
#define IRC_RT_WORD_H

#include "runtime/base.h"

/* Eight bytes on every target, so that a layout does not depend on the size of a pointer. */
typedef union irc_word {
  uint64_t bits;
  double real;
  union irc_word *reference;
  const void *data;
  irc_function function;
} irc_word;

#endif
