/* The addresses of the variables of C's library, whose names may be macros.
 * Provides: irc_libc_ */
#ifndef IRC_RT_LIBC_VARIABLES_H
#define IRC_RT_LIBC_VARIABLES_H

#include "runtime/base.h"

IRC_API void *irc_libc_stdin(void);
IRC_API void *irc_libc_stdout(void);
IRC_API void *irc_libc_stderr(void);
IRC_API void *irc_libc_errno(void);

#endif
