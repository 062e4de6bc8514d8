/* How a program stops when it cannot go on.
 * Provides: irc_fail */
#ifndef IRC_RT_FAIL_H
#define IRC_RT_FAIL_H

#include "runtime/base.h"

/* Flushes standard output, writes `message` to standard error and aborts. */
IRC_API IRC_NORETURN void irc_fail(const void *message);

#endif
