#include "runtime/fail.h"

#include <stdio.h>
#include <stdlib.h>

IRC_API void irc_fail(const void *message) {
  fflush(stdout);
  fprintf(stderr, "%s\n", (const char *)message);
  abort();
}
