/* How a failed @shape_assertion stops the program.
 * Stack: 1088 1088
 * Provides: irc_assertion_ */
#ifndef IRC_RT_NUMERICS_ASSERTION_H
#define IRC_RT_NUMERICS_ASSERTION_H

#include "runtime/fail.h"

enum { IRC_ASSERTION_LENGTH = 1024, IRC_ASSERTION_NUMBER_LENGTH = 20 };

/* Gives the end of what it wrote. */
IRC_INLINE char *irc_assertion_put(char *at, int64_t number) {
  const uint64_t size = number < 0 ? 0 - (uint64_t)number : (uint64_t)number;
  uint64_t place = 1;
  while (size / place >= 10) place *= 10;

  if (number < 0) *at++ = '-';
  for (; place; place /= 10) *at++ = (char)('0' + size / place % 10);
  return at;
}

/* In `format`, {0}, {1} and so on stand for the numbers. A very long message is cut short. */
IRC_INLINE IRC_NORETURN void irc_assertion_fail(const void *format, irc_index count, const int64_t *numbers) {
  char message[IRC_ASSERTION_LENGTH + IRC_ASSERTION_NUMBER_LENGTH], *end = message;
  for (const char *at = (const char *)format; *at && end < message + IRC_ASSERTION_LENGTH; at++) {
    const char *close = at + 1;
    irc_index position = 0;
    for (; *close >= '0' && *close <= '9' && position < count; close++) position = 10 * position + (*close - '0');

    if (*at == '{' && *close == '}' && close > at + 1 && position < count) {
      end = irc_assertion_put(end, numbers[position]);
      at = close;
    } else {
      *end++ = *at;
    }
  }

  *end = '\0';
  irc_fail(message);
}

#endif
