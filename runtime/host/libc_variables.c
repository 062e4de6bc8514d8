#include "runtime/host/libc_variables.h"

#if !IRC_FREESTANDING
#include <errno.h>
#include <stdio.h>

/* Where a stream is a variable, a program may assign to it. Elsewhere it gets the address of a copy. */
#if defined(__GLIBC__) || defined(__APPLE__) || defined(__FreeBSD__)
#define IRC_LIBC_DEFINE_STREAM(name, stream) \
  IRC_API void *name(void) { return &(stream); }
#else
#define IRC_LIBC_DEFINE_STREAM(name, stream) \
  IRC_API void *name(void) { \
    static FILE *copy; \
    if (!copy) copy = stream; \
    return &copy; \
  }
#endif

IRC_LIBC_DEFINE_STREAM(irc_libc_stdin, stdin)
IRC_LIBC_DEFINE_STREAM(irc_libc_stdout, stdout)
IRC_LIBC_DEFINE_STREAM(irc_libc_stderr, stderr)

IRC_API void *irc_libc_errno(void) { return &errno; }
#endif
