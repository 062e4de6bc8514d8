/* Elapsed time from some fixed moment: wall-clock where the C library has it, processor time otherwise.
 * Provides: irc_clock_ */
#ifndef IRC_RT_CLOCK_H
#define IRC_RT_CLOCK_H

#include "runtime/base.h"

/* A host may name its own clock: a function that gives nanoseconds. */
#ifdef IRC_CLOCK
IRC_HOST uint64_t(IRC_CLOCK)(void);
#endif

IRC_API double irc_clock_seconds(void);
IRC_API uint64_t irc_clock_nanoseconds(void);

#endif
