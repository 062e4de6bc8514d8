/* How a program stops when it cannot go on.
 * Provides: irc_fail */
#ifndef IRC_RT_FAIL_H
#define IRC_RT_FAIL_H

#include "runtime/base.h"

#if defined(IRC_FAIL) || IRC_FREESTANDING

#ifdef IRC_FAIL
IRC_HOST void(IRC_FAIL)(const char *message);
#endif

/* Calls the host's handler, if there is one, and traps if that returns. */
IRC_INLINE IRC_NORETURN void irc_fail(const void *message) {
#ifdef IRC_FAIL
  IRC_FAIL((const char *)message);
#endif
  (void)message;
#if IRC_GNU
  __builtin_trap();
#else
  for (;;) continue;
#endif
}

#else

/* Flushes standard output, writes `message` to standard error and aborts. */
IRC_API IRC_NORETURN void irc_fail(const void *message);

#endif
#endif
