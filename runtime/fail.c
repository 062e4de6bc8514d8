#include "runtime/fail.h"

#if !defined(IRC_FAIL) && !IRC_FREESTANDING
#include <stdio.h>
#include <stdlib.h>

IRC_API void irc_fail(const void *message) {
  fflush(stdout);
  fprintf(stderr, "%s\n", (const char *)message);
  abort();
}
#endif
