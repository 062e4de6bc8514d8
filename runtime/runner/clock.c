#include "runtime/runner/clock.h"

#if defined(IRC_CLOCK)
IRC_API uint64_t irc_clock_nanoseconds(void) { return IRC_CLOCK(); }
#elif IRC_GNU && (defined(__unix__) || defined(__APPLE__))
#include <sys/time.h>

IRC_API uint64_t irc_clock_nanoseconds(void) {
  struct timeval now;
  gettimeofday(&now, NULL);
  return ((uint64_t)now.tv_sec * 1000000u + (uint64_t)now.tv_usec) * 1000u;
}
#else
#include <time.h>

IRC_API uint64_t irc_clock_nanoseconds(void) { return (uint64_t)((double)clock() / CLOCKS_PER_SEC * 1e9); }
#endif

IRC_API double irc_clock_seconds(void) { return (double)irc_clock_nanoseconds() * 1e-9; }
