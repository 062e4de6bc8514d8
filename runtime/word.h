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

/* Private arrays may refer to each other, but C++ cannot declare a static one ahead of its definition. */
#ifdef __cplusplus
#define IRC_DECLARE_WORDS(type, declarator) \
  namespace { \
  namespace irc_words { \
  extern type declarator; \
  } \
  } \
  using namespace irc_words
#define IRC_DEFINE_WORDS(type, declarator) type irc_words::declarator
#else
#define IRC_DECLARE_WORDS(type, declarator) static type declarator
#define IRC_DEFINE_WORDS(type, declarator) static type declarator
#endif

#endif
